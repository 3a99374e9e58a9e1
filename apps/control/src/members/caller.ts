import type { Sql } from "../database/database.ts";
import { tokenIsLive } from "../database/lookups.ts";
import { invalidToken } from "../rpc/failures.ts";
import { type MemberRow, selectMembers } from "./members.ts";

/** The member behind a request. */
export interface Caller extends MemberRow {
  /** Absent in a browser. */
  readonly tokenId?: string;
  /** The token is a personal one: no other member has seen it. */
  readonly inPerson?: boolean;
}

export function isInPerson(caller: Caller, memberId: string | null): boolean {
  return caller.id === memberId && caller.inPerson === true;
}

/** Stored beside what a member did. It keeps the name that they had then. */
export type Actor = { readonly memberId: string; readonly name: string };

export function actorOf(caller: Caller): Actor {
  return { memberId: caller.id, name: caller.name };
}

export async function loadCaller(sql: Sql, tokenHash: string): Promise<Caller> {
  const [caller] = await sql<Caller[]>`
    select member.*, token.id as token_id, token.personal as in_person
    from member_tokens token join (${selectMembers(sql)}) member on member.id = token.member_id
    where token.hash = ${tokenHash} and ${tokenIsLive(sql)}`;
  if (!caller) throw invalidToken();
  return caller;
}
