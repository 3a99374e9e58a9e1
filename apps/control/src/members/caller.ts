import type { Sql } from "../database/database.ts";
import { tokenIsLive } from "../database/lookups.ts";
import { invalidToken } from "../rpc/failures.ts";
import { type MemberRow, selectMembers } from "./members.ts";

/** The member behind a request. */
export interface Caller extends MemberRow {
  /** Absent in a browser. */
  readonly tokenId?: string | null;
  /** It is a browser's session or a personal token: no other member has seen it. */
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
    from (
      select id, member_id, personal from member_tokens where hash = ${tokenHash} and ${tokenIsLive(sql)}
      union all
      select null, member_id, true from browser_sessions where hash = ${tokenHash} and expires_at > now()
    ) token join (${selectMembers(sql)}) member on member.id = token.member_id`;
  if (!caller) throw invalidToken();
  return caller;
}
