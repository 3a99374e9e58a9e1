// A grant is one "Allow" on the consent page. Every code and token of a person rests on one.

import type { AdapterPayload } from "oidc-provider";
import type { MemberRow } from "../../kernel/caller.ts";
import type { WriteTransaction } from "../../kernel/transaction.ts";
import type { UnitOfWorkDeps } from "../../kernel/unit-of-work.ts";
import { type MemberWrite, writeAsMember } from "../../kernel/write-as-member.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { fromNow, only, type Sql } from "../../platform/database/database.ts";
import { type ConsentRow, consentMessage, selectConsents } from "../../store/consents/consents.ts";
import { issueMemberToken } from "../../store/members/member-tokens.ts";
import { getMember } from "../../store/members/members.ts";
import { findProvider } from "../../store/providers/providers.ts";
import { scope } from "./paths.ts";

export const grantLifetimeS = 90 * 86_400;
/** Where there is a provider, the CLI goes back to it this often. */
const providerCliLifetimeS = 12 * 3600;

type GrantRow = Columns<"oauth_grants", "consentId" | "resource" | "expiresAt"> &
  Columns<"consents", "memberId" | "clientId">;

/** The authorization server knows a grant by its org's id and its own. */
export function splitGrantId(grantId: string): { orgId: string; id: string } {
  const [orgId = "", id = ""] = grantId.split(".");
  return { orgId, id };
}

async function readGrant(sql: Sql, id: string): Promise<GrantRow | undefined> {
  const [row] = await sql<GrantRow[]>`
    select consent_id, member_id, client_id, resource, expires_at
    from oauth_grants g join consents c on c.id = consent_id where g.id = ${id}`;
  return row;
}

async function readConsent(sql: Sql, id: string): Promise<ConsentRow> {
  return only(await sql<ConsentRow[]>`${selectConsents(sql)} where c.id = ${id}`);
}

export async function createGrant(
  { sql, orgId, caller, record }: WriteTransaction,
  { resource, ...client }: Record<"clientId" | "clientName" | "resource", string>,
): Promise<string> {
  await sql`delete from oauth_grants where expires_at < now() and consent_id in (select id from consents where member_id = ${caller.id})`;
  const consent = await sql<Columns<"consents", "id">[]>`
    insert into consents ${sql({ ...client, memberId: caller.id })}
    on conflict (member_id, md5(client_id)) do update set client_name = excluded.client_name returning id`;
  const before = await readConsent(sql, only(consent).id);
  const grant = await sql<Columns<"oauth_grants", "id">[]>`
    insert into oauth_grants (consent_id, resource, expires_at)
    values (${before.id}, ${resource}, ${fromNow(sql, grantLifetimeS * 1000)}) returning id`;
  record(
    before.resources.length > 0 ? consentMessage(before) : undefined,
    consentMessage(await readConsent(sql, before.id)),
  );
  return `${orgId}.${only(grant).id}`;
}

export async function findGrant(deps: UnitOfWorkDeps, grantId: string): Promise<AdapterPayload | undefined> {
  const { orgId, id } = splitGrantId(grantId);
  const row = await deps.database.read(orgId, (sql) => readGrant(sql, id));
  if (!row) return undefined;
  const exp = Math.floor(row.expiresAt.getTime() / 1000);
  return {
    kind: "Grant",
    jti: grantId,
    accountId: row.memberId,
    clientId: row.clientId,
    exp,
    resources: { [row.resource]: scope },
  };
}

function writeOnGrant<T>(
  deps: UnitOfWorkDeps,
  grantId: string,
  how: Pick<MemberWrite, "action" | "changesAccess" | "revokes">,
  work: (tx: WriteTransaction, id: string) => Promise<T>,
): Promise<T | undefined> {
  const { orgId, id } = splitGrantId(grantId);
  const member = async (sql: Sql): Promise<MemberRow | undefined> => {
    const grant = await readGrant(sql, id);
    return grant && getMember(sql, grant.memberId);
  };
  return writeAsMember(deps, { ...how, orgId, member }, (tx) => work(tx, id));
}

/** Returns once no edge takes the grant's access tokens any more. */
export async function revokeGrant(
  deps: UnitOfWorkDeps,
  grantId: string,
  action: "RevokeGrant" | "RevokeReplayedGrant",
): Promise<void> {
  await writeOnGrant(
    deps,
    grantId,
    { action, changesAccess: "as recorded", revokes: true },
    async ({ sql, record }, id) => {
      const { consentId } = only(
        await sql<Columns<"oauth_grants", "consentId">[]>`select consent_id from oauth_grants where id = ${id}`,
      );
      const before = await readConsent(sql, consentId);
      await sql`delete from oauth_grants where id = ${id}`;
      record(consentMessage(before), consentMessage(await readConsent(sql, consentId)));
    },
  );
}

/** The CLI gets a member's token like any other, which ends with its grant. */
export function issueCliToken(deps: UnitOfWorkDeps, grantId: string): Promise<object | undefined> {
  return writeOnGrant(deps, grantId, { action: "CreateMemberToken", changesAccess: false }, async (tx, id) => {
    const lifetimeS = (await findProvider(tx.sql)) ? providerCliLifetimeS : grantLifetimeS;
    const expiresAt = new Date(Date.now() + lifetimeS * 1000);
    const origin = { personal: true, grantId: id };
    const { memberToken, token } = await issueMemberToken(tx.sql, tx.caller.id, "teamgate login", expiresAt, origin);
    tx.record(undefined, memberToken);
    return { access_token: token.reveal(), token_type: "Bearer", expires_in: lifetimeS, token_id: memberToken.id };
  });
}
