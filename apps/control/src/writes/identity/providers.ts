import { isDeepStrictEqual } from "node:util";
import { type IdentityService, refusal } from "@teamgate/api";
import { Secret } from "@teamgate/secret";
import { redirectUriOf } from "../../auth/sign-in/paths.ts";
import { checkAuthorizationParams } from "../../kernel/authorization-params.ts";
import type { MemberRow } from "../../kernel/caller.ts";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import { found } from "../../kernel/failures.ts";
import { required } from "../../kernel/request.ts";
import type { WriteTransaction } from "../../kernel/transaction.ts";
import { checkIssuer } from "../../kernel/urls.ts";
import { only } from "../../platform/database/database.ts";
import { rememberAccounts } from "../../store/accounts/former-accounts.ts";
import { cliClientId, deleteConsents } from "../../store/consents/consents.ts";
import { orgRoles, selectMembers, unitRoles } from "../../store/members/members.ts";
import { resetPerson, syncAccounts } from "../../store/people/people.ts";
import { issueFallbackToken } from "../../store/providers/fallback-tokens.ts";
import {
  deleteGroupMappings,
  everyone,
  type GroupMappingRow,
  groupMappingMessage,
} from "../../store/providers/group-mappings.ts";
import {
  contextOfProvider,
  findProvider,
  getProvider,
  type ProviderRow,
  providerMessage,
} from "../../store/providers/providers.ts";
import { checkTenancy, narrows, refuseOpenToAll } from "../../store/providers/tenants.ts";
import { admins } from "../../store/roles/roles.ts";
import { getUnit } from "../../store/units/units.ts";

export const providerWrites: SomeRpcs<
  typeof IdentityService,
  "setIdentityProvider" | "deleteIdentityProvider" | "setGroupMapping" | "deleteGroupMapping"
> = {
  setIdentityProvider: write({
    allow: admins,
    async run(tx, request) {
      const { sql, orgId, deps } = tx;
      const issuer = checkIssuer("issuer", request.issuer);
      const former = await findProvider(sql);
      const same = former?.issuer === issuer ? former : undefined;
      const tenancy = checkTenancy({ ...request, issuer });
      refuseOpenToAll(tenancy, same?.mapsEveryone ?? false);
      if (former && !same) await deleteProvider(tx, former, request.confirmReset);
      if (!same || narrows(same, tenancy)) {
        // Nobody stays signed in behind the provider's back, but for the admin who has yet to map its groups.
        await sql`delete from browser_sessions`;
        await sql`delete from sign_in_links`;
        await deleteConsents(tx, sql`not (c.member_id = ${tx.caller.id} and c.client_id = ${cliClientId})`);
      }
      const secret = new Secret(request.clientSecret.trim());
      const asking = {
        clientId: request.clientId,
        scopes: request.scopes,
        groupsClaim: request.groupsClaim || "groups",
        authorizationParams: checkAuthorizationParams("authorization_params", request.authorizationParams),
      };
      const settings = {
        ...tenancy,
        ...asking,
        groupsUnproven: !same || same.groupsUnproven || !isDeepStrictEqual({ ...same, ...asking }, { ...same }),
        fallbackTokenIds: [...(former?.fallbackTokenIds ?? [])],
        ...(await deps.vault.seal(sql, contextOfProvider({ orgId, issuer }), secret)),
      };
      await sql`
        insert into identity_providers ${sql(settings)}
        on conflict (org_id) do update set ${sql(settings)}, set_at = now()`;
      const provider = providerMessage(await getProvider(sql));
      tx.record(same && providerMessage(same), provider);
      const fallbackToken = (await issueFallbackToken(tx))?.reveal();
      return { provider, redirectUri: redirectUriOf(deps, orgId), fallbackToken };
    },
  }),

  deleteIdentityProvider: write({
    allow: admins,
    async run(tx, { confirmReset }) {
      await deleteProvider(tx, await getProvider(tx.sql), confirmReset);
      return {};
    },
  }),

  setGroupMapping: write({
    async allow(tx, { role }) {
      if (role.case === "unit") await getUnit(tx.sql, role.value.unitId);
      admins(tx);
    },
    async run({ sql, record }, { group, role: given }) {
      const provider = await getProvider(sql);
      if (group === everyone) refuseOpenToAll(provider, true);
      const unitId = given.case === "unit" ? given.value.unitId : null;
      const role =
        given.case === "unit" ? unitRoles.requiredName(given.value.role) : orgRoles.requiredName(required(given.value));
      if (group === everyone && role !== "member") {
        throw refusal("invalid_request", `group: ${everyone} is everyone, who can only be members of a unit.`);
      }
      const [before] = await sql<GroupMappingRow[]>`
        select * from group_mappings where "group" = ${group} and unit_id is not distinct from ${unitId}`;
      const rows = await sql<GroupMappingRow[]>`
        insert into group_mappings ${sql({ group, unitId, role })}
        on conflict (org_id, "group", unit_id) do update set role = excluded.role returning *`;
      await syncAccounts(sql, sql`${group} = any(groups)`);
      const groupMapping = groupMappingMessage(only(rows));
      record(before && groupMappingMessage(before), groupMapping);
      return { groupMapping };
    },
  }),

  deleteGroupMapping: write({
    revokes: true,
    async allow(tx, { groupMappingId }) {
      const rows = await tx.sql<GroupMappingRow[]>`select * from group_mappings where id = ${groupMappingId}`;
      const mapping = found(rows, "group mapping");
      admins(tx);
      return mapping;
    },
    async run(tx, _request, mapping) {
      const { sql } = tx;
      await deleteGroupMappings(tx, sql`id = ${mapping.id}`);
      await syncAccounts(sql, sql`${mapping.group} = any(groups)`);
      return {};
    },
  }),
};

/**
 * Deletes the provider and resets everyone with an account there. Otherwise an admin could set a provider of their own,
 * and sign in there as anyone.
 */
async function deleteProvider(tx: WriteTransaction, provider: ProviderRow, confirmed: boolean): Promise<void> {
  const { sql } = tx;
  const people = await sql<MemberRow[]>`${selectMembers(sql)} where m.id in (select member_id from member_accounts)`;
  if (people.length > 0 && !confirmed) {
    throw refusal(
      "confirmation_required",
      `Members with an account at ${provider.issuer} (${people.length}) lose it, the roles from its groups, and all of their credentials. Their restrictions stay with the members, so at another issuer link each one's account before you map groups.`,
    );
  }
  await deleteGroupMappings(tx, sql`true`);
  await syncAccounts(sql, sql`true`);
  for (const person of people) await resetPerson(tx, person);
  await rememberAccounts(sql, sql`true`);
  await sql`delete from identity_providers`;
  const stillAdmin = await sql`
    select from member_tokens t join members m on m.id = member_id
    where t.id = ${tx.caller.tokenId ?? null} and org_role = 'admin'`;
  if (stillAdmin.length === 0) {
    throw refusal(
      "provider_decides",
      "You would lock yourself out, since your token or your role comes from this provider. Use a token from `teamgate token create`, of an admin by their own role.",
    );
  }
  tx.record(providerMessage(provider), undefined);
}
