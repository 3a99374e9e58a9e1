import type { Json } from "./json.ts";

/**
 * Returns a value's new text, or undefined to remove it. It gets the whole value, or undefined for an absent member.
 */
export type Edit = (value: Json | undefined) => string | undefined;

export type MemberRules = Record<string, Rule>;

/** Puts a value into an object under this key. Unlike an edit, it need not read the value. */
interface Wrap {
  readonly wrapIn: string;
  readonly exceptObjects: boolean;
}

/** What changes in a value. An object's or array's rule leaves a value of another type as it is. */
export type Rule = Edit | { readonly members: MemberRules } | { readonly items: Rule } | Wrap;

/** Applies a rule to a value. Whatever the rule does not name keeps its bytes. */
export function rewrite(value: Json | undefined, rule: Rule): string | undefined {
  if (typeof rule === "function") return rule(value);
  if ("wrapIn" in rule) {
    const stays = !value || (rule.exceptObjects && value.isObject);
    return stays ? value?.text : `{${JSON.stringify(rule.wrapIn)}:${value.text}}`;
  }
  if ("items" in rule) return value?.isArray ? value.map((item) => rewrite(item, rule.items)) : value?.text;
  if (!value?.isObject) return value?.text;
  const edits: Record<string, string | undefined> = {};
  for (const key in rule.members) edits[key] = rewrite(value.get(key), rule.members[key] as Rule);
  return value.with(edits);
}
