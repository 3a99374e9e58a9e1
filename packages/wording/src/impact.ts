// An AccessImpact in words, for the terminal, Markdown and the console. Each of them escapes what it shows.
import {
  type AccessChange,
  type AccessImpact,
  AccessLevel,
  IdentityRung,
  type StoppedCalls,
  type ToolTransition,
  UnknownTools,
} from "@teamgate/api";
import { count } from "./count.ts";

/** One thing that changes for some agents on one server. */
export interface Effect {
  /** Whether the change widens access, narrows it, or does neither. */
  readonly sign: "+" | "-" | "~";
  readonly text: string;
  /** The upstream's names of the affected tools, and how many more there are. */
  readonly tools: readonly string[];
  readonly moreTools: number;
}

const levelWords: Readonly<Record<number, string>> = {
  [AccessLevel.DENIED]: "denied",
  [AccessLevel.HELD]: "held for approval",
  [AccessLevel.CONDITIONAL]: "conditional",
  [AccessLevel.ALLOWED]: "allowed",
};

const rungWords: Readonly<Record<number, string>> = {
  [IdentityRung.NONE]: "no credential",
  [IdentityRung.ORG]: "the org fallback",
  [IdentityRung.TEAM]: "a team's credential",
  [IdentityRung.AGENT]: "the agent's own credential",
};

const unknownWords: Readonly<Record<number, string>> = {
  [UnknownTools.UNDISCOVERED]: "Any tool that the server turns out to list, since it has not been asked yet",
  [UnknownTools.NO_CREDENTIAL]: "The server's tools, as soon as a credential is set",
  [UnknownTools.FUTURE]: "Tools that the server may add, since a rule that would cover them is loosened",
};

function those(amount: number, noun: string, words: string): string[] {
  return amount > 0 ? [`${count(amount, noun)} ${words}`] : [];
}

export function changesNothing({ widens, totals, closedGroups }: AccessImpact): boolean {
  return !widens && !totals?.changes && !totals?.refusedCalls && closedGroups.length === 0;
}

export function impactHeadline(impact: AccessImpact): string {
  if (impact.widens) return "This widens access.";
  return changesNothing(impact) ? "This changes nobody's access." : "This changes access, and widens none.";
}

/** Sentences for the totals, and then for each change that is not about one unit and server. */
export function impactSummary(impact: AccessImpact): string[] {
  const { totals, days, callsSampled, loosenings, closedGroups } = impact;
  if (!totals) return [];
  const agents = [
    ...those(totals.agentsGaining, "agent", "would gain access"),
    ...those(totals.agentsLosing, "agent", "would lose access"),
    ...those(totals.agentsChangingIdentity, "agent", "would call with another credential"),
  ];
  const calls = [
    ...those(totals.refusedCalls, "call", "would be refused"),
    ...those(totals.heldCalls, "call", "would be held for approval"),
    ...those(totals.conditionalCalls, "call", "would have to pass a new condition"),
  ];
  const period = `the last ${count(days, "day")}`;
  const sentences = [
    ...(impact.incomplete ? ["It bears on too much to be compared in full, so it counts as widening"] : []),
    ...(agents.length > 0 ? [agents.join(", ")] : []),
    ...(calls.length > 0 ? [`Of ${period}, ${calls.join(", ")}`] : []),
    ...(callsSampled ? [`Only the newest calls of ${period} were looked at`] : []),
    ...closedGroups.map((name) => `The route of the group ${name} would refuse everyone`),
  ];
  return [...sentences.map((text) => `${text}.`), ...loosenings, ...impact.newPaths];
}

/** Says how much the impact's lists leave out. */
export function impactOmissions({ totals, changes, reroutes, loosenings }: AccessImpact): string[] {
  if (!totals) return [];
  const listed = changes.length + reroutes.length + loosenings.length;
  return [
    ...those(totals.changes + totals.loosenings - totals.hiddenChanges - listed, "more change", "not listed."),
    ...those(totals.hiddenChanges, "change", "in units that you may not read."),
  ];
}

/** Names the agents that a change affects. */
export function changeAudience({ wholeTeam, agentCount, agentNames }: AccessChange, maxNames = 10): string {
  const names = agentNames.slice(0, maxNames);
  const more = agentCount > names.length ? ` and ${(agentCount - names.length).toLocaleString("en")} more` : "";
  if (agentCount === 0) return "any agent that joins";
  return `${names.join(", ")}${more}${wholeTeam ? "; and any agent that joins" : ""}`;
}

export function changeEffects(change: AccessChange, maxTools = Number.POSITIVE_INFINITY): Effect[] {
  const { contentBefore, contentAfter, rungBefore, rungAfter, unknownTools, formerUnitPath } = change;
  const effects = change.transitions.map((transition) => toolEffect(transition, maxTools));
  const add = (sign: Effect["sign"], text: string): unknown => effects.push({ sign, text, tools: [], moreTools: 0 });
  if (unknownTools) add("+", unknownWords[unknownTools] ?? "");
  if (contentBefore !== contentAfter) {
    const words = `${levelWords[contentBefore]} → ${levelWords[contentAfter]}`;
    add(contentAfter > contentBefore ? "+" : "-", `Prompts and resources: ${words}`);
  }
  if (change.identityChanges) {
    const after = rungAfter === rungBefore ? "another one" : rungWords[rungAfter];
    add("~", `Identity: ${rungWords[rungBefore]} → ${after}`);
  } else if (rungAfter && !rungBefore) add("~", `Calls go out with ${rungWords[rungAfter]}`);
  if (formerUnitPath) add("~", `Only on the group and server routes, where ${formerUnitPath} no longer acts`);
  return effects;
}

function toolEffect({ before, after, reason, widens, toolCount, tools }: ToolTransition, maxTools: number): Effect {
  const words =
    before === after
      ? `${levelWords[after]}, under ${widens ? "other" : "stricter"} conditions`
      : `${levelWords[before]} → ${outcomeWords({ after, reason })}`;
  const named = tools.slice(0, maxTools);
  const text = `${count(toolCount, "tool")}: ${words}`;
  return { sign: widens ? "+" : "-", text, tools: named, moreTools: toolCount - named.length };
}

export function outcomeWords({ after, reason }: Pick<StoppedCalls, "after" | "reason">): string {
  return `${levelWords[after]}${reason ? ` (${reason})` : ""}`;
}

/** The tool that was called, or the method if it was no tool. */
export function calledName({ method, tool }: StoppedCalls): string {
  return method === "tools/call" ? tool : method;
}
