// Compiles what a caller sees of one server: its tools with their verdicts, and its prompts.

import { hash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { MessageInitShape } from "@bufbuild/protobuf";
import {
  type Budget,
  budgetCounts,
  decideApp,
  decideContent,
  decideTool,
  exposedName,
  marksOf,
  messagesFor,
  type Rule,
  resumed,
  ruleMatches,
  type ServerAccess,
  type Terms,
  writeTerms,
} from "@teamgate/access";
import type { ViewSurfaceSchema, ViewToolSchema } from "@teamgate/api";
import { verdicts } from "../../kernel/convert.ts";
import type { ModelServer, StoredModel } from "../../model/load-model.ts";
import { conditionMessage } from "../../store/rules/rules.ts";
import { withoutMarks } from "../../store/servers/tool-labels.ts";

type Tool = MessageInitShape<typeof ViewToolSchema>;

export interface Surface {
  readonly message: MessageInitShape<typeof ViewSurfaceSchema> & { digest: string; tools: Tool[] };
  readonly usable: boolean;
  readonly inputs: SurfaceInputs;
}

/**
 * All that a surface is compiled from. Teams for which these are equal share one, so `compileSurface` must read nothing
 * else. A row that has an `id` is compared by that.
 */
interface SurfaceInputs {
  readonly terms: Terms & { readonly server: ModelServer };
  readonly content: { readonly id: string; readonly tools: readonly string[]; readonly prompts: readonly string[] };
  /** The member's, in its order. */
  readonly budgets: readonly Budget[];
  /** Undefined on the server route, where names are unchanged. */
  readonly maxNameLength: number | undefined;
}

export function surfaceInputs(
  model: StoredModel,
  access: ServerAccess<ModelServer>,
  given: Pick<SurfaceInputs, "budgets" | "maxNameLength">,
): SurfaceInputs {
  const { server, binding, identity, allowlist, levels, trialLevels, discovered, suspensions, shapes } = access;
  const catalog = identity && model.catalog(server, identity.credentialId, access.agentId);
  return {
    ...given,
    terms: {
      server,
      binding: Boolean(binding),
      identity: Boolean(identity),
      allowlist,
      levels,
      trialLevels,
      discovered,
      suspensions,
      shapes,
    },
    content: { id: catalog?.digest ?? "", tools: catalog?.tools ?? [], prompts: catalog?.prompts ?? [] },
  };
}

function partsOf(value: object): unknown[] {
  return value instanceof Set || value instanceof Map ? [...value] : Object.values(value);
}

/** Equal for equal inputs from one snapshot of the database. */
export function keyOf(value: unknown): string {
  if (typeof value !== "object" || value === null)
    return typeof value === "string" ? JSON.stringify(value) : `${value}`;
  if ("id" in value) return `#${value.id}`;
  if (value instanceof Set) return JSON.stringify([...value]);
  return `[${partsOf(value).map(keyOf)}]`;
}

export function digestOf(...parts: unknown[]): string {
  return hash("sha256", JSON.stringify(parts), "base64url");
}

/**
 * Whether the agent may use anything of the server. A secret or token that it cannot use stays out of the edge. One
 * that is only suspended is still needed there, to cancel calls.
 */
export function usesAnything(given: Terms): boolean {
  const terms = resumed(given);
  const isListed = (tool: string): boolean => decideTool(terms, tool).verdict !== "deny";
  return !decideContent(terms).reason || terms.discovered.values().some(isListed);
}

/** With a base that has the same names, only the tools that differ are kept. */
export function compileSurface(inputs: SurfaceInputs, base?: Surface): Surface {
  const { terms, content, budgets, maxNameLength } = inputs;
  const { server } = terms;
  const nameOf = (name: string): string => (maxNameLength ? exposedName(server.name, name, maxNameLength) : name);
  // Clients learn of prompts and resources once, at their start, so a suspension hides none.
  const unsuspended = resumed(terms);
  const { reason: contentReason, rule: closing } = decideContent(unsuspended);
  const compileTool = (tool: string): Tool | undefined => {
    const { verdict, reason, rule, conditions } = decideTool(terms, tool);
    if (reason === "unknown_tool") return undefined;
    const shape = terms.shapes?.get(tool);
    return {
      upstreamName: tool,
      exposedName: nameOf(shape?.name || tool),
      ...(shape && {
        usualName: shape.name && nameOf(tool),
        description: shape.description,
        fixedArgumentsJson: shape.fixed,
      }),
      verdict: verdicts.value(verdict),
      reason,
      policyId: rule?.id,
      conditions: conditions?.map(conditionMessage),
      budgets: budgets.length > 0 ? budgets.flatMap((it, index) => (budgetCounts(it, tool) ? index : [])) : undefined,
      withoutMarks: withoutMarks(marksOf(server, tool)),
      dispatches: server.dispatchers?.has(tool) || undefined,
      opensApp: contentReason && decideApp(unsuspended, tool).verdict === "allow" ? true : undefined,
    };
  };
  const added = base && base.message.contentReason === contentReason && addedRules(base.inputs, inputs);
  const tools = added
    ? base.message.tools.map((tool) => {
        const name = tool.upstreamName ?? "";
        return (added.some((rule) => ruleMatches(rule, server, name)) && compileTool(name)) || tool;
      })
    : // In the server's own order. The rest of the union follows, to give a caller the reason.
      [...new Set([...content.tools, ...server.tools])].map(compileTool).filter((tool) => tool !== undefined);
  const prompts = contentReason ? [] : content.prompts.map((it) => ({ upstreamName: it, exposedName: nameOf(it) }));
  const dispatches = tools.some(
    (it) => it.dispatches && (!it.reason || ["approval_required", "suspended"].includes(it.reason)),
  );
  const termsJson = dispatches ? writeTerms({ ...terms, trialLevels: undefined }) : undefined;
  const usable = usesAnything(terms);
  const monitorTermsJson = usable && terms.trialLevels ? writeTerms(terms) : undefined;
  const messages = messagesFor(terms.levels);
  const closingMessage = closing && messages[closing.id];
  if (closingMessage) messages[""] = closingMessage;
  const rest = { catalogDigest: content.id, prompts, contentReason, termsJson, monitorTermsJson, messages };

  const changed = base && changedTools(base.message.tools, tools);
  if (!changed) return { inputs, usable, message: { ...rest, tools, digest: digestOf(server.id, rest, tools) } };
  const { tools: _, digest: baseDigest, ...restOfBase } = base.message;
  if (changed.length === 0 && isDeepStrictEqual(rest, restOfBase)) return { ...base, usable };
  return {
    inputs,
    usable,
    message: { ...rest, tools: changed, baseDigest, digest: digestOf(baseDigest, rest, changed) },
  };
}

/**
 * The rules of the agent's own level, if nothing else sets it apart from the base, and the base lists every tool. A tool
 * that none of them matches then has the base's verdict.
 */
function addedRules(base: SurfaceInputs, own: SurfaceInputs): readonly Rule[] | undefined {
  const { levels, server, discovered } = own.terms;
  if (levels.length !== base.terms.levels.length + 1 || discovered.size !== server.tools.length) return undefined;
  return isSame(base, { ...own, terms: { ...own.terms, levels: levels.slice(0, -1) } })
    ? levels.at(-1)?.rules
    : undefined;
}

/** Whether `keyOf` is equal for both, without making it. */
function isSame(one: unknown, other: unknown): boolean {
  if (one === other) return true;
  if (typeof one !== "object" || typeof other !== "object" || !one || !other) return false;
  if ("id" in one) return "id" in other && one.id === other.id;
  const [these, those] = [partsOf(one), partsOf(other)];
  return these.length === those.length && these.every((part, index) => isSame(part, those[index]));
}

function changedTools(before: readonly Tool[], after: readonly Tool[]): Tool[] | undefined {
  if (before.length !== after.length || after.some((it, index) => it.exposedName !== before[index]?.exposedName)) {
    return undefined;
  }
  return after.filter((tool, index) => tool !== before[index] && differs(tool, before[index] as Tool));
}

function differs(tool: Tool, other: Tool): boolean {
  for (const name in { ...other, ...tool }) {
    const [value, otherValue] = [tool[name as keyof Tool], other[name as keyof Tool]];
    if (value !== otherValue && !isDeepStrictEqual(value, otherValue)) return true;
  }
  return false;
}
