import type { MemberService } from "@teamgate/api";
import { dateOf } from "../../kernel/convert.ts";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import { found } from "../../kernel/failures.ts";
import { issueMemberToken, type MemberTokenRow, memberTokenMessage } from "../../store/members/member-tokens.ts";
import { administeredMember } from "../../store/members/members.ts";
import { revokeToken } from "../../store/tokens/tokens.ts";

const defaultLifetimeMs = 90 * 86_400_000;

export const memberTokenWrites: SomeRpcs<typeof MemberService, "createMemberToken" | "revokeMemberToken"> = {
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

  revokeMemberToken: write({
    revokes: true,
    // A login's token may have been traded for tokens that edges know.
    changesAccess: "as recorded",
    async allow(tx, { tokenId }) {
      const token = found(await tx.sql<MemberTokenRow[]>`select * from member_tokens where id = ${tokenId}`, "token");
      if (token.memberId !== tx.caller.id) await administeredMember(tx, token);
      return token;
    },
    async run({ sql, record }, _request, token) {
      const memberToken = memberTokenMessage(await revokeToken(sql, "member", token.id));
      record(memberTokenMessage(token), memberToken);
      return { memberToken };
    },
  }),
};
