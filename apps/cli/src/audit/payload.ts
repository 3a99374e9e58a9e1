import { command } from "../command/definition.ts";
import { required } from "../command/parameters.ts";
import { uuid } from "../command/values.ts";

export const payload = command({
  summary: "Show the recorded arguments and result of one call. The reading is itself recorded",
  args: { requestId: required(uuid, "As `teamgate audit calls` shows it") },
  async run({ requestId }, { api, out }) {
    const reply = await api.recordings.readPayload({ requestId });
    await out.item(reply, reply, {
      arguments: (it) => it.arguments + (it.argumentsCut ? "…" : ""),
      result: (it) => it.result + (it.resultCut ? "…" : ""),
    });
  },
});
