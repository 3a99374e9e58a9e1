// A parameter that is listed under another name may also be given under its own, as long as no guardrail misses it.
import { ArgumentError } from "./argument-error.ts";
import type { Parameter, RequestTemplate } from "./template.ts";

function reads(expression: string, name: string): boolean {
  if (expression.includes(`"${name}"`) || expression.includes(`'${name}'`)) return true;
  return /^\w+$/.test(name) && new RegExp(`\\.\\s*${name}(?![\\w(])`).test(expression);
}

/**
 * The key under which a call has given a parameter, or would have to. `conditions` is absent if nothing reads the
 * arguments. A condition knows an argument by one name, so under any other the call is refused.
 */
export function keyOf(
  template: RequestTemplate,
  { name, argument = name }: Parameter,
  given: ReadonlyMap<string, unknown>,
  conditions: readonly string[] | undefined,
): string {
  if (argument === name) return name;
  const isTaken =
    (name === "body" && template.body) || template.parameters?.some((it) => (it.argument ?? it.name) === name);
  if (isTaken) return argument;
  const [hasOwn, hasListed] = [given.has(name), given.has(argument)];
  // A null counts too, since it may be a fixed argument.
  if (hasOwn && hasListed) throw new ArgumentError(name, `is given twice, also as "${argument}"`);
  const key = hasOwn ? name : argument;
  if (!conditions || !(hasOwn || hasListed)) return key;
  const [readsOwn, readsListed] = [name, argument].map((it) => conditions.some((text) => reads(text, it)));
  if (readsOwn && readsListed)
    throw new ArgumentError(key, "cannot be used while guardrails know it by two names. Ask a manager of the team");
  const wanted = readsOwn ? name : argument;
  if (key !== wanted)
    throw new ArgumentError(key, `must be given as ${JSON.stringify(wanted)}, for a guardrail's sake`);
  return key;
}
