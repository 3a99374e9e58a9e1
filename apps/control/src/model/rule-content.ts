import type { Level, Rule } from "@teamgate/access";
import type { RuleRow } from "../store/rules/rules.ts";

const contents = new WeakMap<Rule, string>();

/**
 * A key that is equal for rules that decide alike at one level. It includes every field that is not known to be a mere
 * label.
 */
export function ruleContent(rule: Rule): string {
  let content = contents.get(rule);
  if (content === undefined) {
    const {
      id,
      unitId,
      agentId,
      serverName,
      ownerName,
      setBy,
      setAt,
      createdAt,
      authority,
      imposedOn,
      message,
      ...deciding
    } = rule as RuleRow;
    content = JSON.stringify(deciding);
    contents.set(rule, content);
  }
  return content;
}

/** The owner whose place a rule has among the levels. An agent's level also has the flow rules of its other units. */
export function placeOf(rule: Rule): string {
  return rule.unitId ?? (rule.agentId ? "agent" : "org");
}

/** Makes short keys for callers' rules, which are equal where the rules differ only in whose they are. */
export class LevelKeys {
  readonly #numbers = new Map<string, number>();
  readonly #described = new WeakMap<readonly Rule[], { number: number; places: string[] }>();

  /** One key for several callers' levels. It also tells which of them have rules of the same owner. */
  of(...callers: (readonly Level[])[]): string {
    const seen: string[] = [];
    let key = "";
    for (const levels of callers) {
      for (const { rules, lender } of levels) {
        const { number, places } = this.#describe(rules);
        key += `${lender ? "L" : " "}${number}`;
        for (const place of places) key += `.${seen.includes(place) ? seen.indexOf(place) : seen.push(place) - 1}`;
      }
      key += ";";
    }
    return key;
  }

  #describe(rules: readonly Rule[]): { number: number; places: string[] } {
    let described = this.#described.get(rules);
    if (!described) {
      const places = [...new Set(rules.map(placeOf))].sort();
      const contents = rules.map((rule) => places.indexOf(placeOf(rule)) + ruleContent(rule));
      const content = contents.sort().join("\n");
      described = { number: this.#numbers.get(content) ?? this.#numbers.size, places };
      this.#numbers.set(content, described.number);
      this.#described.set(rules, described);
    }
    return described;
  }
}
