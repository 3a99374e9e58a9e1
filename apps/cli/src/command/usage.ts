import { kebabCase, type Parameter } from "./parameters.ts";

export function flagName(key: string): string {
  return `--${kebabCase(key)}`;
}

export function flagUsage(key: string, flag: Parameter<unknown>): string {
  return flag.type === undefined ? flagName(key) : `${flagName(key)} <${flag.type.placeholder}>`;
}

export function argumentUsage(key: string, argument: Parameter<unknown>): string {
  const name = kebabCase(key) + (argument.repeatable ? "..." : "");
  return argument.required ? `<${name}>` : `[${name}]`;
}

/** A parameter's help, with its choices and default. */
export function describe(parameter: Parameter<unknown>): string {
  const choices = parameter.type?.choices?.join(", ");
  const sentences = [
    [parameter.help, choices].filter(Boolean).join(": "),
    parameter.repeatable && "Repeatable",
    parameter.fallback && `Default: ${parameter.fallback}`,
  ];
  return sentences.filter(Boolean).join(". ");
}
