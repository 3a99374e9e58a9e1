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
  resumed,
  type ServerAccess,
  type Terms,
  writeTerms,
} from "@teamgate/access";
import type { ViewSurfaceSchema, ViewToolSchema } from "@teamgate/api";
import { verdicts } from "../../kernel/convert.ts";
import type { ModelServer, StoredModel } from "../../model/load-model.ts";
import { conditionMessage } from "../../store/rules/rules.ts";

type Tool = MessageInitShape<typeof ViewToolSchema>;

export interface Surface {
  readonly message: MessageInitShape<typeof ViewSurfaceSchema> & { digest: string; tools: Tool[] };
  readonly usable: boolean;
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
  const { server, binding, identity, allowlist, levels, discovered, suspensions } = access;
  const catalog = identity && model.catalog(server, identity.credentialId, access.agentId);
  return {
    ...given,
    terms: {
      server,
      binding: Boolean(binding),
      identity: Boolean(identity),
      allowlist,
      levels,
      discovered,
      suspensions,
    },
    content: { id: catalog?.digest ?? "", tools: catalog?.tools ?? [], prompts: catalog?.prompts ?? [] },
  };
}

/** Equal for equal inputs from one snapshot of the database. */
export function keyOf(value: unknown): string {
  if (typeof value !== "object" || value === null)
    return typeof value === "string" ? JSON.stringify(value) : `${value}`;
  if ("id" in value) return `#${value.id}`;
  if (value instanceof Set) return JSON.stringify([...value]);
  return `[${(value instanceof Map ? [...value] : Object.values(value)).map(keyOf)}]`;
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
export function compileSurface({ terms, content, budgets, maxNameLength }: SurfaceInputs, base?: Surface): Surface {
  const { server } = terms;
  const nameOf = (name: string): string => (maxNameLength ? exposedName(server.name, name, maxNameLength) : name);
  // Clients learn of prompts and resources once, at their start, so a suspension hides none.
  const unsuspended = resumed(terms);
  const contentReason = decideContent(unsuspended).reason;
  const tools: Tool[] = [];
  // In the server's own order. The rest of the union follows, to give a caller the reason.
  for (const tool of new Set([...content.tools, ...server.tools])) {
    const { verdict, reason, rule, conditions } = decideTool(terms, tool);
    if (reason === "unknown_tool") continue;
    tools.push({
      upstreamName: tool,
      exposedName: nameOf(tool),
      verdict: verdicts.value(verdict),
      reason,
      policyId: rule?.id,
      conditions: conditions?.map(conditionMessage),
      budgets: budgets.length > 0 ? budgets.flatMap((it, index) => (budgetCounts(it, tool) ? index : [])) : undefined,
      dispatches: server.dispatchers?.has(tool) || undefined,
      opensApp: contentReason && decideApp(unsuspended, tool).verdict === "allow" ? true : undefined,
    });
  }
  const prompts = contentReason ? [] : content.prompts.map((it) => ({ upstreamName: it, exposedName: nameOf(it) }));
  const dispatches = tools.some(
    (it) => it.dispatches && (!it.reason || ["approval_required", "suspended"].includes(it.reason)),
  );
  const termsJson = dispatches ? writeTerms(terms) : undefined;
  const rest = { catalogDigest: content.id, prompts, contentReason, termsJson };
  const usable = usesAnything(terms);

  const changed = base && changedTools(base.message.tools, tools);
  if (!changed) return { usable, message: { ...rest, tools, digest: digestOf(server.id, rest, tools) } };
  const { tools: _, digest: baseDigest, ...restOfBase } = base.message;
  if (changed.length === 0 && isDeepStrictEqual(rest, restOfBase)) return { ...base, usable };
  return { usable, message: { ...rest, tools: changed, baseDigest, digest: digestOf(baseDigest, rest, changed) } };
}

function changedTools(before: readonly Tool[], after: readonly Tool[]): Tool[] | undefined {
  if (before.length !== after.length || after.some((it, index) => it.exposedName !== before[index]?.exposedName)) {
    return undefined;
  }
  return after.filter((tool, index) => differs(tool, before[index] as Tool));
}

function differs(tool: Tool, other: Tool): boolean {
  for (const name in { ...other, ...tool }) {
    const [value, otherValue] = [tool[name as keyof Tool], other[name as keyof Tool]];
    if (value !== otherValue && !isDeepStrictEqual(value, otherValue)) return true;
  }
  return false;
}
