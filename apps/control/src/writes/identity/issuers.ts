import { type IdentityService, refusal } from "@teamgate/api";
import { checkPublicKeys } from "../../auth/signing/public-keys.ts";
import { actorOf } from "../../kernel/caller.ts";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import { found } from "../../kernel/failures.ts";
import type { Transaction } from "../../kernel/transaction.ts";
import { checkIssuer, checkUrl } from "../../kernel/urls.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { only } from "../../platform/database/database.ts";
import { managedAgent, managedServiceAgent } from "../../store/agents/agents.ts";
import {
  deleteMappings,
  getIssuer,
  type IssuerRow,
  issuerMessage,
  mappingMessage,
} from "../../store/issuers/issuers.ts";
import { admins } from "../../store/roles/roles.ts";

export async function administeredIssuer(tx: Transaction, { issuerId }: { issuerId: string }): Promise<IssuerRow> {
  const issuer = await getIssuer(tx.sql, issuerId);
  admins(tx);
  return issuer;
}

export const issuerWrites: SomeRpcs<
  typeof IdentityService,
  "setTrustedIssuer" | "deleteTrustedIssuer" | "createIssuerMapping" | "deleteIssuerMapping"
> = {
  setTrustedIssuer: write({
    allow: admins,
    async run({ sql, deps, record }, { issuer: typed, audience, keys }) {
      // Kubernetes has issuers that are no URL, and with the keys given, nothing is fetched from the issuer.
      const issuer = keys.case ? typed.trim() : checkIssuer("issuer", typed);
      if (issuer === deps.publicUrl()) {
        throw refusal("invalid_url", "That issuer is this control plane, whose access tokens need no trusting.");
      }
      const settings = {
        issuer,
        audience,
        jwksUrl: keys.case === "jwksUrl" ? checkUrl("jwks_url", keys.value) : "",
        jwksJson: keys.case === "jwksJson" ? checkPublicKeys(keys.value) : "",
      };
      const [before] = await sql<IssuerRow[]>`select * from trusted_issuers where issuer = ${issuer}`;
      const rows = await sql<IssuerRow[]>`
        insert into trusted_issuers ${sql(settings)}
        on conflict (org_id, issuer) do update set ${sql(settings)}, version = excluded.version returning *`;
      const trustedIssuer = issuerMessage(only(rows));
      record(before && issuerMessage(before), trustedIssuer);
      return { trustedIssuer };
    },
  }),

  deleteTrustedIssuer: write({
    revokes: true,
    allow: administeredIssuer,
    async run(tx, _request, issuer) {
      await deleteMappings(tx, tx.sql`i.id = ${issuer.id}`);
      await tx.sql`delete from trusted_issuers where id = ${issuer.id}`;
      tx.record(issuerMessage(issuer), undefined);
      return {};
    },
  }),

  // It changes access, since edges remember refused tokens for a moment.
  createIssuerMapping: write({
    async allow(tx, request) {
      const issuer = await getIssuer(tx.sql, request.issuerId);
      await managedServiceAgent(tx, request);
      return issuer;
    },
    async run({ sql, caller, record }, { issuerId, subject, agentId }, { issuer }) {
      const rows = await sql<Columns<"issuer_mappings">[]>`
        insert into issuer_mappings ${sql({ issuerId, subject, agentId, issuedBy: actorOf(caller) })} returning *`;
      const mapping = mappingMessage({ ...only(rows), issuer });
      record(undefined, mapping);
      return { mapping };
    },
  }),

  deleteIssuerMapping: write({
    revokes: true,
    async allow(tx, { mappingId }) {
      const rows = await tx.sql<Columns<"issuer_mappings">[]>`select * from issuer_mappings where id = ${mappingId}`;
      await managedAgent(tx, found(rows, "issuer mapping"));
    },
    async run(tx, { mappingId }) {
      await deleteMappings(tx, tx.sql`m.id = ${mappingId}`);
      return {};
    },
  }),
};
