import { textOf, type Work } from "./caller.ts";

/** The length of the text that each of the upstream's tools answers with, after the text that it was sent. */
export const fillerLengths: Readonly<Record<string, number>> = {
  echo: 0,
  progress: 0,
  page: 8000,
  large: 1_000_000,
  "large-event": 1_000_000,
  huge: 100_000_000,
  "huge-event": 100_000_000,
};

export const wideToolCount = 1000;

/** `progress` sends a notification first, so it and the `-event` tools answer with an event stream. */
export function callOf(tool: string): Work {
  return {
    method: "tools/call",
    tool,
    isResult({ content }, id) {
      const [sent, text = ""] = [textOf(id), content?.[0]?.text];
      return text.startsWith(sent) && text.length === sent.length + (fillerLengths[tool] ?? 0);
    },
  };
}

export const wideList: Work = { method: "tools/list", isResult: ({ tools }) => tools?.length === wideToolCount };
