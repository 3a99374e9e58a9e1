import {
  createRegistry,
  type DescField,
  type DescMessage,
  fromJsonString,
  getOption,
  type JsonReadOptions,
  type Message,
} from "@bufbuild/protobuf";
import { pathToString, type ReflectMessage, reflect } from "@bufbuild/protobuf/reflect";
import { createValidator, type Violation } from "@bufbuild/protovalidate";
import { field as fieldRules } from "@bufbuild/protovalidate/gen/buf/validate/validate_pb.js";
import { file_teamgate_v1_rules, refusal, services } from "@teamgate/api";
import { uuidShape } from "./paging.ts";

const validator = createValidator({ registry: createRegistry(file_teamgate_v1_rules), maxViolations: 5 });
const enums = createRegistry(...Object.values(services).flatMap(({ file }) => [file, ...file.dependencies]));
const utf8 = new TextDecoder("utf-8", { fatal: true });

export function validateRequest(schema: DescMessage, request: Message): void {
  const result = validator.validate(schema, request);
  if (result.kind === "error") throw result.error;
  if (result.kind === "invalid") throw refusal("invalid_request", `${result.violations.map(describe).join("; ")}.`);
}

function describe({ field, message }: Violation): string {
  const last = field.at(-1);
  // Nobody types a oneof's own name, so its fields are named instead.
  if (last?.kind === "oneof") return `give one of ${last.fields.map(({ name }) => name).join(", ")}`;
  return last ? `${pathToString(field)}: ${message}` : message;
}

/** Puts the request's ids in lower case, as the database spells them, and returns them. */
export function normalizeIds(schema: DescMessage, request: Message): string[] {
  const ids = new Set<string>();
  const normalize = (value: unknown): string => {
    const id = String(value).toLowerCase();
    if (uuidShape.test(id)) ids.add(id);
    return id;
  };
  const walk = (message: ReflectMessage): void => {
    for (const field of message.fields.filter((it) => message.isSet(it))) {
      if (field.fieldKind === "message") walk(message.get(field));
      else if (field.fieldKind === "scalar" && holdsIds(field)) message.set(field, normalize(message.get(field)));
      else if (field.fieldKind === "list") {
        const list = message.get(field);
        if (field.listKind === "message") for (const item of list) walk(item as ReflectMessage);
        else if (holdsIds(field)) for (const [index, item] of list.entries()) list.set(index, normalize(item));
      }
    }
  };
  walk(reflect(schema, request));
  return [...ids];
}

/** Reading a field's options decodes them anew each time. */
const idFields = new Map<DescField, boolean>();

function holdsIds(field: DescField): boolean {
  if (!idFields.has(field)) idFields.set(field, hasUuidRule(field));
  return idFields.get(field) === true;
}

function hasUuidRule(field: DescField): boolean {
  const { type } = getOption(field, fieldRules);
  const rules = type.case === "repeated" ? type.value.items?.type : type;
  return rules?.case === "string" && rules.value.wellKnown.case === "uuid";
}

/**
 * Connect's default drops unknown fields and enum names, so a misspelt `allowlist` or `unitId` would widen access.
 * And its parser's errors quote the input, which may be a secret; it offers no hook for them but the text decoder.
 */
export function strictJson(schema: DescMessage): Partial<JsonReadOptions> & { textDecoder: object } {
  const decode = (bytes: Uint8Array): string => {
    try {
      const text = utf8.decode(bytes);
      fromJsonString(schema, text);
      return text;
    } catch (error) {
      throw refusal("invalid_request", withoutValues(String(error)));
    }
  };
  return { ignoreUnknownFields: false, textDecoder: { decode } };
}

function withoutValues(error: string): string {
  const [, kind, name = "", detail = ""] = /cannot decode (\w+) ([\w.]+) from JSON:? ?(.*)/s.exec(error) ?? [];
  const values = kind === "enum" ? enums.getEnum(name)?.values.slice(1) : undefined;
  if (values) return `${name} must be one of ${values.map((value) => value.name).join(", ")}.`;
  const unknown = /^key "(\w{1,40})" is unknown/.exec(detail)?.[1];
  if (unknown) return `${name} has no field "${unknown}". Check its spelling.`;
  if (kind === "field" || kind === "oneof") return `${name} has a value of the wrong type, or is given twice.`;
  return "The request must be one JSON object in UTF-8, with the fields and types of the schema, each given once.";
}

/** A message field that the schema requires, so that validation has already seen it. */
export function required<T>(value: T | undefined): T {
  if (value === undefined) throw new Error("a required field passed validation without a value");
  return value;
}
