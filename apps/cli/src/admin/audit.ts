import { isDeepStrictEqual } from "node:util";
import { type AuditChange, AuditOutcome } from "@teamgate/api";
import { listCommand } from "../command/definition.ts";
import { optional, toggle, type ValueType } from "../command/parameters.ts";
import { enumChoice, integer, isUuid, moment, uuid, word } from "../command/values.ts";
import { all } from "../session/session.ts";
import { label, time } from "./cells.ts";
import { memberRef } from "./references.ts";

const usualLimit = 100;

// A deleted member's events remain, so an id is not looked up.
const actor: ValueType<string> = {
  placeholder: "member",
  parse: async (text, session) => (isUuid(text) ? text : (await memberRef.parse(text, session)).id),
};

function summary({ kind, id, before, after }: AuditChange): string {
  const { name } = after ?? before ?? {};
  const subject = `${kind} ${typeof name === "string" ? name : id}`;
  if (before === undefined) return `created ${subject}`;
  if (after === undefined) return `deleted ${subject}`;
  const fields = Object.keys({ ...before, ...after }).filter((key) => !isDeepStrictEqual(before[key], after[key]));
  return `changed ${subject} (${fields.join(" ")})`;
}

export const audit = listCommand({
  summary: "List admin writes and refusals, newest first",
  details: "--json has each change's whole before and after.",
  flags: {
    member: optional(actor, "Only by this member"),
    action: optional(word("rpc"), "Only this RPC, such as ApproveMCPServer"),
    outcome: optional(enumChoice("outcome", AuditOutcome), "Only those that were"),
    subject: optional(uuid, "Only about the thing with this id"),
    since: optional(moment("ago"), "Only from then on, such as 24h or 2030-01-31"),
    limit: optional(integer(1), "The most events to list", `${usualLimit} in a table, all in JSON and CSV`),
    all: toggle("List all events in a table too"),
  },
  exclusive: ["limit", "all"],
  async run({ member, action, outcome, subject, since, ...input }, { api, out }) {
    const limit = input.limit ?? (input.all || out.format !== "table" ? Number.POSITIVE_INFINITY : usualLimit);
    const filter = { memberId: member, action, outcome, subjectId: subject, since };
    const events = await all(api.audit.listAuditEvents, filter, "events", limit + 1);
    await out.list(events.slice(0, limit), {
      seq: (event) => event.sequence,
      at: (event) => time(event.at),
      actor: (event) => event.actor?.name,
      action: (event) => event.action,
      outcome: (event) => label(AuditOutcome, event.outcome),
      detail: (event) => (event.reason === "" ? event.changes.map(summary) : `${event.message} (${event.reason})`),
    });
    if (events.length > limit) out.note("There are older events. Use --all, or a higher --limit.");
  },
});
