// How one caller's access to one server differs after a change.

import { hash } from "node:crypto";
import { isDispatcher, mayDiscover, type Rung, type ServerAccess, unlistedTools } from "@teamgate/access";
import type { ModelServer } from "../../model/load-model.ts";
import { LevelKeys } from "../../model/rule-content.ts";
import { type AccessLevel, goesFurther, toolAccessOf } from "./levels.ts";
import { onlyTightens } from "./tightening.ts";

export interface Side {
  readonly access: ServerAccess<ModelServer>;
  /** The digest of the identity's catalog. Null until its first discovery succeeds. */
  readonly catalogDigest: string | null;
}

interface Transition {
  readonly before: AccessLevel;
  readonly after: AccessLevel;
  readonly reason: string;
  readonly widens: boolean;
  readonly narrows: boolean;
  readonly tools: string[];
}

export interface Difference {
  readonly transitions: readonly Transition[];
  readonly contentBefore: AccessLevel;
  readonly contentAfter: AccessLevel;
  /** Why prompts and resources are closed, if they were open. */
  readonly contentLoss: string;
  readonly rungBefore: Rung | undefined;
  readonly rungAfter: Rung | undefined;
  readonly identityChanges: boolean;
  readonly unknownTools: "undiscovered" | "no_credential" | "future" | undefined;
  readonly gains: boolean;
  readonly loses: boolean;
  readonly widens: boolean;
  /** Equal for equal differences, in any transaction. */
  readonly digest: string;
}

const breadth: readonly (Rung | undefined)[] = ["none", "agent", "team", "org"];

/** Compares each distinct pair of sides once, since most units below a binding have the same access. */
export class Differ {
  readonly #known = new Map<string, Difference | undefined>();
  readonly #levelKeys = new LevelKeys();

  /** Nothing if nothing differs. */
  between(before: Side | undefined, after: Side | undefined): Difference | undefined {
    const rules = this.#levelKeys.of(before?.access.levels ?? [], after?.access.levels ?? []);
    const likeness = JSON.stringify([signature(before), signature(after), rules, sameCredential(before, after)]);
    const key = hash("sha256", likeness, "base64url");
    if (!this.#known.has(key)) this.#known.set(key, differenceOf(before, after));
    return this.#known.get(key);
  }
}

function signature(side: Side | undefined): unknown {
  if (!side) return null;
  const { server, allowlist, identity, suspensions } = side.access;
  const stopped = suspensions.map(({ tool }) => tool);
  const listed = allowlist === "whole_server" || [...allowlist];
  return [
    server.id,
    listed,
    identity?.rung,
    side.catalogDigest,
    stopped,
    [...side.access.shapes].flatMap(([tool, { outdated }]) => (outdated ? tool : [])),
    [...(server.dispatchers ?? [])],
  ];
}

function sameCredential(before: Side | undefined, after: Side | undefined): boolean {
  const [old, now] = [before?.access, after?.access];
  if (!old?.identity || !now?.identity) return false;
  return old.identity.credentialId === now.identity.credentialId && old.server.url === now.server.url;
}

function awaitsCatalog(side: Side | undefined): boolean {
  return side?.catalogDigest === null && mayDiscover(side.access);
}

/** Whether anything might be let through, given a credential. */
function isOpen({ access }: Side): boolean {
  return mayDiscover({ ...access, identity: { rung: "none", credentialId: null } });
}

/** As in the matrix, a credential that is yet to be used is taken to see all that the server has shown. */
function assumedAccess(
  before: Side | undefined,
  after: Side | undefined,
): [ServerAccess<ModelServer> | undefined, ServerAccess<ModelServer> | undefined] {
  const assume = (side: Side | undefined, holds: boolean): ServerAccess<ModelServer> | undefined =>
    side && holds && awaitsCatalog(side)
      ? { ...side.access, discovered: new Set(side.access.server.tools) }
      : side?.access;
  // Assuming too much of the past would hide a gain.
  const carriesOver = after?.access.identity ? sameCredential(before, after) : before?.access.server.delegated;
  return [assume(before, carriesOver === true), assume(after, true)];
}

function unknownToolsOf(before: Side | undefined, after: Side | undefined): Difference["unknownTools"] {
  if (!after || !isOpen(after)) return undefined;
  const noLooser = before && isOpen(before) && onlyTightens(before.access, after.access);
  if (!after.access.identity) return noLooser ? undefined : "no_credential";
  const asBefore = noLooser && awaitsCatalog(before) && sameCredential(before, after);
  return awaitsCatalog(after) && !asBefore ? "undiscovered" : undefined;
}

/** Whether a change opens tools that the server may add later, as dropping a deny of `delete_*` does. */
function opensFutureTools(before: ServerAccess | undefined, after: ServerAccess | undefined): boolean {
  return !!before && !!after && mayDiscover(after) && !onlyTightens(before, after, after.discovered);
}

/** The tools that a caller might get. Every other tool is denied. */
function toolsInReach(access: ServerAccess | undefined): ReadonlySet<string> {
  if (!access) return new Set();
  return access.allowlist === "whole_server" ? access.discovered : access.allowlist;
}

/** The dispatchers that the other side knows, and this one takes for ordinary tools. */
function uncheckedDispatchers(own: ServerAccess | undefined, other: ServerAccess | undefined): string[] {
  if (!own || !other) return [];
  const tools = [...(other.server.dispatchers?.keys() ?? [])];
  return tools.filter((tool) => isDispatcher(other.server, tool) && !own.server.dispatchers?.has(tool));
}

function differenceOf(before: Side | undefined, after: Side | undefined): Difference | undefined {
  const [old, now] = assumedAccess(before, after);
  const [contentBefore, contentAfter] = [toolAccessOf(old), toolAccessOf(now)];
  let usedBefore = contentBefore.level !== "denied" || awaitsCatalog(before);
  let usedAfter = contentAfter.level !== "denied" || awaitsCatalog(after);
  const byKind = new Map<string, Transition>();
  const [uncheckedBefore, uncheckedAfter] = [uncheckedDispatchers(old, now), uncheckedDispatchers(now, old)];
  const anyTool = uncheckedBefore.length + uncheckedAfter.length > 0;
  const behind = [old, now].flatMap((it) => (it ? [...unlistedTools(it), ...(anyTool ? it.server.tools : [])] : []));
  for (const tool of [...toolsInReach(old).union(toolsInReach(now)).union(new Set(behind))].sort()) {
    const [from, to] = [toolAccessOf(old, tool, uncheckedBefore), toolAccessOf(now, tool, uncheckedAfter)];
    usedBefore ||= from.level !== "denied";
    usedAfter ||= to.level !== "denied";
    const [widens, narrows] = [goesFurther(from, to), goesFurther(to, from)];
    if (!widens && !narrows) continue;
    const kind = { before: from.level, after: to.level, reason: to.reason, widens, narrows };
    const key = Object.values(kind).join();
    const transition = byKind.get(key) ?? { ...kind, tools: [] };
    transition.tools.push(tool);
    byKind.set(key, transition);
  }

  const transitions = [...byKind.values()].sort((a, b) => Number(b.widens) - Number(a.widens));
  const rungBefore = usedBefore ? old?.identity?.rung : undefined;
  const rungAfter = usedAfter ? now?.identity?.rung : undefined;
  const identityChanges = usedBefore && usedAfter && old?.identity?.credentialId !== now?.identity?.credentialId;
  const unnamed = unknownToolsOf(before, after);
  const gains = transitions.some((it) => it.widens) || goesFurther(contentBefore, contentAfter) || !!unnamed;
  const unknownTools = !gains && opensFutureTools(old, now) ? "future" : unnamed;
  const loses = transitions.some((it) => it.narrows) || goesFurther(contentAfter, contentBefore);
  if (!gains && !loses && !identityChanges && !unknownTools) return undefined;
  // What another secret may do upstream cannot be seen from here. Only a step towards the agent's own is trusted.
  const broader = identityChanges && breadth.indexOf(rungAfter) >= breadth.indexOf(rungBefore);
  const widens = gains || broader || !!unknownTools;
  const difference = {
    transitions,
    rungBefore,
    rungAfter,
    identityChanges,
    unknownTools,
    gains,
    loses,
    widens,
    contentBefore: contentBefore.level,
    contentAfter: contentAfter.level,
    contentLoss: goesFurther(contentAfter, contentBefore) ? contentAfter.reason : "",
  };
  return { ...difference, digest: hash("sha256", JSON.stringify([now?.server.url, difference]), "base64url") };
}
