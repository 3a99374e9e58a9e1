// The arguments with which a call reaches its server.
import { canonicalJson, type Json } from "@teamgate/mcp";
import type { Terms } from "../decision.ts";
import { maxDispatchDepth, maxInnerCalls } from "../dispatch/invocation.ts";
import { toolsMeant } from "../dispatch/names.ts";
import {
  type NamedCall,
  quotedName,
  readCalls,
  UnclearDispatch,
  WorkLimit,
  withInnerArguments,
} from "../dispatch/read-calls.ts";
import { covers, FixError, readFixes, withFixes } from "./fixes.ts";

export interface FinalArguments {
  readonly args: Json | undefined;
  /** All that was fixed, as one text. It is empty if the arguments are the caller's own. */
  readonly fixed: string;
  /** Why the fixed arguments could not be set. Such a call must be refused. */
  readonly refusal?: { readonly reason: "invalid_arguments" | "unclear_dispatch"; readonly message: string };
}

function refusing(args: Json | undefined, fix: () => FinalArguments): FinalArguments {
  try {
    return fix();
  } catch (error) {
    if (!(error instanceof FixError || error instanceof UnclearDispatch)) throw error;
    const reason = error instanceof FixError ? "invalid_arguments" : "unclear_dispatch";
    return { args, fixed: "", refusal: { reason, message: error.message } };
  }
}

/** For a tool that runs no others. */
export function finalOwnArguments(fixed: string, args: Json | undefined): FinalArguments {
  return refusing(args, () => ({ args: withFixes(args, readFixes(fixed)), fixed }));
}

/** Throws wherever a server could take a fixed argument of an inner call from another place than its arguments. */
function checkPlace({ name, doubt, place }: NamedCall, fixed: string): void {
  const lead = `${quotedName(name)} has fixed arguments`;
  if (doubt || !place) throw new UnclearDispatch(`${lead}, and ${doubt}`);
  const { holder, nameKey, argumentsKey } = place;
  const beside = holder.members.map(({ key }) => key).filter((key) => key !== nameKey && key !== argumentsKey);
  const rivals = argumentsKey ? beside : [nameKey];
  const fixes = readFixes(fixed);
  const rival = rivals.find((key) =>
    fixes.some((fix) => covers({ ...fix, path: fix.path.slice(0, 1) }, { path: [key] })),
  );
  if (rival !== undefined) throw new UnclearDispatch(`${lead}, and the key ${quotedName(rival)} could be read as one`);
}

/** Sets a tool's fixed arguments, and then those of each tool that it is asked to run. It is the same a second time. */
export function finalArguments(terms: Terms, tool: string, args: Json | undefined): FinalArguments {
  const { shapes, server } = terms;
  const fixedOf = (name: string): string => shapes?.get(name)?.fixed ?? "";
  if (!shapes?.values().some(({ fixed }) => fixed)) return { args, fixed: "" };
  const workLimit = new WorkLimit();
  const applied: string[] = [];
  let innerCalls = 0;

  function fix(name: string, given: Json | undefined, depth: number): Json | undefined {
    const own = withFixes(given, readFixes(fixedOf(name)));
    applied.push(fixedOf(name));
    const dispatches = server.dispatchers?.get(name);
    // A call that goes deeper is refused when it is decided.
    if (!dispatches || depth > maxDispatchDepth) return own;
    const edits = readCalls(dispatches, own, workLimit).flatMap((call) => {
      const tools = toolsMeant(terms, call);
      if (tools.length > 0 && ++innerCalls > maxInnerCalls) {
        throw new UnclearDispatch(`it has more than ${maxInnerCalls} calls`);
      }
      if (new Set(tools.map(fixedOf).filter(Boolean)).size > 1) {
        throw new UnclearDispatch(`${quotedName(call.name)} could mean tools with different fixed arguments`);
      }
      const inner = tools.reduce((before, meant) => fix(meant, before, depth + 1), call.arguments);
      if (!inner || inner === call.arguments) return [];
      checkPlace(call, tools.map(fixedOf).find(Boolean) ?? "");
      return call.place ? { place: call.place, args: inner } : [];
    });
    const places = edits.map(({ place: { callsKey, index, argumentsKey } }) => `${index} ${callsKey}\0${argumentsKey}`);
    if (new Set(places).size < places.length)
      throw new UnclearDispatch("one call names several tools with fixed arguments");
    if (!own || edits.length === 0) return own;
    const edited = withInnerArguments(own, edits);
    // Neither may undo the other, whoever set them.
    const again = withFixes(edited, readFixes(fixedOf(name))) ?? edited;
    if (again !== edited && canonicalJson(again) !== canonicalJson(edited)) {
      throw new UnclearDispatch("its fixed arguments differ from those of a tool that it is asked to run");
    }
    return again;
  }

  return refusing(args, () => ({ args: fix(tool, args, 1), fixed: applied.join("") }));
}
