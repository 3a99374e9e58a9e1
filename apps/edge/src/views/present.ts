import { emptyObject, Json, jsonObject, type RelayMode, relaysTasks } from "@teamgate/mcp";
import { templateKey } from "@teamgate/openapi/request";
import { traitsOf } from "./catalog.ts";
import { editUi, type UiEdits } from "./tool-ui.ts";

// The 1.x SDK refuses a whole list for one property whose schema is a boolean.
function withoutBooleanProperties(schema: Json): string {
  const properties = schema.get("properties");
  if (!properties || properties.members.every(({ value }) => value.isObject)) return schema.text;
  const members = properties.members.map(
    ({ keyText, value }) => `${keyText}:${value.isObject ? value.text : value.isTrue ? "{}" : '{"not":{}}'}`,
  );
  return schema.with({ properties: `{${members.join(",")}}` });
}

// It does the same for these flaws. Discovery passes them in an output schema, so they are in pinned definitions.
function withoutMistypedKeywords(schema: Json): Json {
  const [properties, required] = [schema.get("properties"), schema.get("required")];
  return Json.parse(
    schema.with({
      properties: properties?.isObject ? properties.text : undefined,
      required: required?.isArray ? required.text : undefined,
    }),
  );
}

function rebaseRefs(schema: Json): string {
  if (schema.isArray) return schema.map(rebaseRefs);
  // Below an `$id`, references start from there.
  if (!schema.isObject || schema.get("$id")?.string?.match(/^[^#]/)) return schema.text;
  const members = schema.members.map(({ key, keyText, value }) => {
    const pointer = key === "$ref" ? value.string?.match(/^#(\/.*)?$/s) : undefined;
    return `${keyText}:${pointer ? JSON.stringify(`#/properties/result${pointer[1] ?? ""}`) : rebaseRefs(value)}`;
  });
  return `{${members.join(",")}}`;
}

// Wraps a schema in an object with one property, `result`, as the official server SDK does.
function wrapOutputSchema(schema: Json): string {
  const properties = jsonObject({ result: rebaseRefs(schema) });
  return jsonObject({ $schema: schema.get("$schema")?.text, type: '"object"', properties, required: '["result"]' });
}

/** A tool's definition as a client gets it: under its exposed name, and promising nothing that the route cannot do. */
export function presentTool(text: string, exposedName: string, mode: RelayMode, ui?: UiEdits): string {
  const definition = Json.parse(text);
  const edits: Record<string, string | undefined> = { name: JSON.stringify(exposedName) };
  if (ui) edits._meta = editUi(definition.get("_meta"), ui);
  // A REST API's template is for the edge and for reviewers, and is all that its tool has in `_meta`.
  if (definition.get("_meta")?.get(templateKey)) edits._meta = undefined;
  const execution = definition.get("execution");
  if (!relaysTasks(mode) && (execution?.get("taskSupport")?.string ?? "forbidden") !== "forbidden") {
    edits.execution = execution?.with({ taskSupport: undefined });
  }
  if (mode.client === "legacy") {
    edits.inputSchema = withoutBooleanProperties(definition.get("inputSchema") ?? emptyObject);
    const output = definition.get("outputSchema");
    if (output)
      edits.outputSchema = traitsOf(definition).wrapsOutput
        ? wrapOutputSchema(output)
        : withoutBooleanProperties(withoutMistypedKeywords(output));
  }
  return definition.with(edits);
}

export function presentPrompt(text: string, exposedName: string): string {
  return Json.parse(text).with({ name: JSON.stringify(exposedName) });
}
