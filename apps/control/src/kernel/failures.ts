import { randomUUID } from "node:crypto";
import { ConnectError } from "@connectrpc/connect";
import { type ErrorReason, refusal } from "@teamgate/api";
import type { Logger } from "pino";
import postgres from "postgres";
import { Busy } from "../platform/database/lanes.ts";
import { type Outage, outageOf } from "../platform/database/outage.ts";

const uniqueConstraints: Readonly<Record<string, readonly [ErrorReason, string]>> = {
  unit_name: ["name_taken", "A unit with the same parent already has that name. Choose another."],
  member_name: ["name_taken", "A member already has that name. Choose another."],
  agent_name: ["name_taken", "An active agent already has that name. Choose another."],
  server_name: ["name_taken", "A server already has that name. Choose another."],
  group_name: ["name_taken", "A group already has that name. Choose another."],
  issuer_subject: ["subject_taken", "That issuer's subject is already mapped to an agent. Delete that mapping first."],
  account_subject: ["subject_taken", "Another member already has that account. Delete that member first."],
  binding_unit: ["binding_exists", "The unit already has a binding of that server. Update or approve that one."],
};

const outages: Readonly<Record<Outage, string>> = {
  disk_full: "The disk of the control plane's database is full. An operator must free some room on it.",
  read_only:
    "The control plane's database is read-only, as during a failover or when its disk is full. Try again shortly.",
  unreachable: "The control plane cannot reach its database. Try again shortly.",
};

/** Another org's id gets the same answer as one that nobody has. */
export function found<Row>(rows: readonly Row[], kind: string): Row {
  const [row] = rows;
  if (row === undefined) throw notFound(kind);
  return row;
}

export function notFound(kind: string): ConnectError {
  return refusal("not_found", `This org has no such ${kind}. Check the id.`);
}

export function invalidToken(): ConnectError {
  return refusal("token_invalid", "The token is unknown, revoked or expired. Ask an admin for a new one.");
}

/** What the caller is told of an error. Anything unforeseen goes to the log alone. */
export function publicError(error: unknown, rpc: string, logger: Logger): ConnectError {
  if (error instanceof ConnectError) return error;
  if (error instanceof postgres.PostgresError && error.code === "23505") {
    const known = uniqueConstraints[error.constraint_name ?? ""];
    if (known) return refusal(...known);
  }
  if (error instanceof Busy) {
    logger.warn({ rpc, cause: error.message }, "the database is busy");
    return refusal("unavailable", `${error.message} Nothing was changed by it. Try again shortly.`);
  }
  const outage = outageOf(error);
  if (outage) {
    logger.warn({ rpc, outage, code: (error as NodeJS.ErrnoException).code }, "the database is unavailable");
    return refusal("unavailable", outages[outage]);
  }
  const incident = randomUUID();
  logger.error({ err: error, rpc, incident }, "an RPC failed");
  return refusal("internal", `The control plane failed. Its log has the details, under incident ${incident}.`);
}
