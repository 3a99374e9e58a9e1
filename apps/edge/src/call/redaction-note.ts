import { Json, longTextLength } from "@teamgate/mcp";
import { redactionNote } from "../inspect/refusals.ts";
import type { CallState } from "./steps/state.ts";

/** A tool's result, with one more item of content if its arguments were redacted. The agent could not tell otherwise. */
export function withRedactionNote({ inspected, incoming }: CallState, result: Json): Json {
  const kinds = inspected?.found.redacted;
  if (!kinds?.length || incoming.request.method !== "tools/call" || result.text.length > longTextLength) return result;
  const content = result.get("content");
  if (!content?.isArray) return result;
  const note = JSON.stringify({ type: "text", text: redactionNote(kinds) });
  const items = [...Array.from(content.items(), ({ text }) => text), note];
  return Json.parse(result.with({ content: `[${items}]` }));
}
