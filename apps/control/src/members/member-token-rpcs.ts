import type { MemberService } from "@teamgate/api";
import { dateOf } from "../rpc/convert.ts";
import { read, type SomeRpcs, write } from "../rpc/declare.ts";
import { found } from "../rpc/failures.ts";
import { listPage } from "../rpc/paging.ts";
import { issueMemberToken, type MemberTokenRow, memberTokenMessage } from "./member-tokens.ts";
import { administeredMember, readableMember } from "./members.ts";
import { revokeToken } from "./tokens.ts";

const defaultLifetimeMs = 90 * 86_400_000;

export const memberTokenRpcs: SomeRpcs<
  typeof MemberService,
  "createMemberToken" | "listMemberTokens" | "revokeMemberToken"
> = {
  createMemberToken: write({
    changesAccess: false,
    // Not for oneself: a token that could mint its successor would never really expire.
    allow: administeredMember,
    async run({ sql, record }, { name, expiry }, member) {
      const standard = expiry.case === "neverExpires" ? null : new Date(Date.now() + defaultLifetimeMs);
      const expiresAt = expiry.case === "expiresAt" ? dateOf("expires_at", expiry.value) : standard;
      const { memberToken, token } = await issueMemberToken(sql, member.id, name, expiresAt);
      record(undefined, memberToken);
      return { memberToken, token: token.reveal() };
    },
  }),

  listMemberTokens: read({
    allow: readableMember,
    async run({ sql }, request, member) {
      const query = sql`select * from member_tokens where member_id = ${member.id}`;
      const { rows, nextPageToken } = await listPage<MemberTokenRow>(sql, request, "createdAt", query);
      return { memberTokens: rows.map(memberTokenMessage), nextPageToken };
    },
  }),

  revokeMemberToken: write({
    changesAccess: false,
    async allow(call, { tokenId }) {
      const token = found(await call.sql<MemberTokenRow[]>`select * from member_tokens where id = ${tokenId}`, "token");
      if (token.memberId !== call.caller.id) await administeredMember(call, token);
      return token;
    },
    async run({ sql, record }, _request, token) {
      const memberToken = memberTokenMessage(await revokeToken(sql, "member", token.id));
      record(memberTokenMessage(token), memberToken);
      return { memberToken };
    },
  }),
};
