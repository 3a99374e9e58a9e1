// The head of an org's chain, and how admin events join it. A record is built from the same columns that queries read,
// so none of them can be changed unnoticed. The order of the keys is part of the format.

import { chainRecord, chainStart, type Link } from "@teamgate/audit";
import pLimit, { type LimitFunction } from "p-limit";
import type { Columns } from "../platform/database/columns.ts";
import type { Database, Sql } from "../platform/database/database.ts";
import { notFound } from "./failures.ts";

export interface Head extends Link {
  readonly orgId: string;
  /** The last call record that the roll-ups include. */
  readonly counted: number;
  /** The record after which the current period began. */
  readonly period: number;
  /** By the database's clock, which all replicas share. */
  readonly now: Date;
}

async function readHead(sql: Sql, lock: boolean): Promise<Head | undefined> {
  const [row] = await sql<(Columns<"audit_chains"> & { now: Date })[]>`
    select *, clock_timestamp()::timestamptz(3) as now from audit_chains ${lock ? sql`for no key update` : sql``}`;
  if (!row) return undefined;
  const { orgId, now } = row;
  const hash = row.hash?.toString("hex") ?? chainStart(orgId).hash;
  return { orgId, now, hash, sequence: Number(row.sequence), counted: Number(row.counted), period: Number(row.period) };
}

export async function getHead(sql: Sql): Promise<Head> {
  const head = await readHead(sql, false);
  if (!head) throw notFound("org");
  return head;
}

export async function moveHead(sql: Sql, { sequence, hash }: Link): Promise<void> {
  await sql`update audit_chains set sequence = ${sequence}, hash = decode(${hash}, 'hex')`;
}

/** By org. Work waits for its turn here, so that a busy chain takes one of this replica's connections and no more. */
const turns = new Map<string, { readonly inTurn: LimitFunction; users: number }>();

/**
 * Runs a transaction that holds the lock of the org's chain, and not the org's own. The admin events that were waiting
 * have joined the chain when `work` begins. Returns nothing if the org is gone.
 */
export async function withChain<T>(
  database: Database,
  orgId: string,
  work: (sql: Sql, head: Head) => Promise<T>,
): Promise<T | undefined> {
  const turn = turns.get(orgId) ?? { inTurn: pLimit(1), users: 0 };
  turns.set(orgId, turn);
  turn.users++;
  try {
    return await turn.inTurn(() =>
      database.writeAside(orgId, async (sql) => {
        const head = await readHead(sql, true);
        return head && work(sql, await placeEvents(sql, head));
      }),
    );
  } finally {
    if (--turn.users === 0) turns.delete(orgId);
  }
}

/** An admin event. Its `changes` are JSON text. */
export type EventRow = Omit<Columns<"audit_events">, "orgId" | "hash" | "sequence"> & { readonly sequence: string };

const eventsPerQuery = 200;

function waitingEvents(sql: Sql): Promise<Omit<EventRow, "sequence">[]> {
  // The fence keeps the planner from walking all events in the order of their arrival.
  return sql<EventRow[]>`
    select * from (select * from audit_events where sequence is null offset 0) waiting
    order by arrival limit ${eventsPerQuery}`;
}

/** Call it only with the chain's lock held: an event that was read earlier may have been placed by another replica. */
async function placeEvents(sql: Sql, head: Head): Promise<Head> {
  const events = await waitingEvents(sql);
  if (events.length === 0) return head;
  let { sequence, hash } = head;
  const placed = events.map((event) => {
    hash = chainRecord(hash, eventRecord({ ...event, sequence: String(++sequence) })).hash;
    return sql`select place_audit_event(${event.arrival}, ${sequence}, decode(${hash}, 'hex'))`;
  });
  await Promise.all([...placed, moveHead(sql, { sequence, hash })]);
  const moved = { ...head, sequence, hash };
  return events.length < eventsPerQuery ? moved : placeEvents(sql, moved);
}

export function eventRecord(row: EventRow): object {
  const { at, memberId, memberName, tokenId, action, outcome, reason, message, subjectIds } = row;
  return {
    sequence: Number(row.sequence),
    kind: "admin",
    at,
    memberId,
    memberName,
    tokenId,
    action,
    outcome,
    reason,
    message,
    subjectIds,
    changes: JSON.parse(row.changes),
  };
}
