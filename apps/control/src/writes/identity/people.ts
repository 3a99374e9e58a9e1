import { type IdentityService, refusal } from "@teamgate/api";
import { hashToken } from "@teamgate/secret";
import { mintOrgToken } from "../../auth/sign-in/org-token.ts";
import { linkPath } from "../../auth/sign-in/paths.ts";
import { isInPerson, type MemberRow } from "../../kernel/caller.ts";
import { timestamp } from "../../kernel/convert.ts";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import { found } from "../../kernel/failures.ts";
import type { Transaction } from "../../kernel/transaction.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { fromNow, only } from "../../platform/database/database.ts";
import { linkAccount } from "../../store/accounts/former-accounts.ts";
import { deleteConsents } from "../../store/consents/consents.ts";
import { administeredMember, recordMember } from "../../store/members/members.ts";
import { requirePerson, resetUnlessInPerson, shutOut, signOut, syncPeople } from "../../store/people/people.ts";
import { revokeFallbackTokens } from "../../store/providers/fallback-tokens.ts";
import { findProvider, getProvider } from "../../store/providers/providers.ts";

const ownLinkMs = 15 * 60_000;

/** The lifetime of a link for another member, who has to receive it first. */
const invitationMs = 24 * 3_600_000;

function selfOrAdministered(tx: Transaction, request: { memberId: string }): MemberRow | Promise<MemberRow> {
  return request.memberId === tx.caller.id ? tx.caller : administeredMember(tx, request);
}

export const personWrites: SomeRpcs<
  typeof IdentityService,
  "setMemberAccount" | "createSignInLink" | "signOutMember" | "revokeConsent"
> = {
  setMemberAccount: write({
    allow: administeredMember,
    async run(tx, { subject, confirmReset }, member) {
      const { sql } = tx;
      await getProvider(sql);
      await resetUnlessInPerson(tx, requirePerson(member), confirmReset);
      // Even in person, or an admin could take a colleague's subject and stay signed in beside them.
      await shutOut(tx, member.id);
      await linkAccount(tx, member, subject);
      await syncPeople(sql, [member.id]);
      return recordMember(tx, member.id, member);
    },
  }),

  createSignInLink: write({
    changesAccess: "as recorded",
    // Someone who has signed in before must ask in person. Otherwise a token that an admin issued would be enough to
    // sign in as its member.
    allow: (tx, request) =>
      tx.caller.agentId && !isInPerson(tx.caller, request.memberId)
        ? administeredMember(tx, request)
        : selfOrAdministered(tx, request),
    async run(tx, { confirmReset }, member) {
      const { sql, deps } = tx;
      if (await findProvider(sql)) {
        throw refusal("provider_decides", "This org's people sign in at its identity provider. Run `teamgate login`.");
      }
      await resetUnlessInPerson(tx, requirePerson(member), confirmReset);
      const token = mintOrgToken(tx.orgId);
      const rows = await sql<Columns<"sign_in_links", "expiresAt">[]>`
        insert into sign_in_links (member_id, hash, after_reset, expires_at)
        values (${member.id}, ${hashToken(token)}, ${!isInPerson(tx.caller, member.id)},
          ${fromNow(sql, member.id === tx.caller.id ? ownLinkMs : invitationMs)})
        on conflict (member_id) do update
        set hash = excluded.hash, after_reset = excluded.after_reset, expires_at = excluded.expires_at returning expires_at`;
      return {
        url: `${deps.publicUrl()}${linkPath}?token=${token.reveal()}`,
        expiresAt: timestamp(only(rows).expiresAt),
      };
    },
  }),

  signOutMember: write({
    revokes: true,
    changesAccess: "as recorded",
    allow: selfOrAdministered,
    async run(tx, _request, member) {
      await signOut(tx, member.id);
      if (member.id !== tx.caller.id) await revokeFallbackTokens(tx, member.id);
      return {};
    },
  }),

  revokeConsent: write({
    revokes: true,
    changesAccess: "as recorded",
    async allow(tx, { consentId }) {
      const rows = await tx.sql<Columns<"consents">[]>`select * from consents where id = ${consentId}`;
      await selfOrAdministered(tx, found(rows, "consent"));
    },
    async run(tx, { consentId }) {
      await deleteConsents(tx, tx.sql`c.id = ${consentId}`);
      return {};
    },
  }),
};
