// Going back to the provider about a person who signed in earlier.

import { setTimeout as sleep } from "node:timers/promises";
import { Secret } from "@teamgate/secret";
import { decodeJwt } from "jose";
import * as oidc from "openid-client";
import type { MemberRow } from "../../kernel/caller.ts";
import { writeAsMember } from "../../kernel/write-as-member.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { fromNow, msUntil, type Sql } from "../../platform/database/database.ts";
import { describeFailure } from "../../platform/http/describe-failure.ts";
import {
  type AccountRow,
  contextOfAccount,
  hasMappedGroup,
  memberOfAccount,
  type ProviderTokens,
  storeTokens,
  vouch,
} from "../../store/accounts/accounts.ts";
import { getMember } from "../../store/members/members.ts";
import { signOut, syncCaller } from "../../store/people/people.ts";
import { endsFallback } from "../../store/providers/fallback-tokens.ts";
import { openProvider, type Provider } from "../../store/providers/providers.ts";
import { whyOpenToAll } from "../../store/providers/tenants.ts";
import { signInPath } from "./paths.ts";
import { readProfile } from "./profile.ts";
import type { SignInDeps } from "./provider-clients.ts";

const recheckAfterMs = 300_000;
/** How long a person goes on when the provider cannot be asked, for want of a refresh token or in an outage. */
const maxUncheckedMs = 24 * 3_600_000;
const minIdTokenLifeS = 30;
/** Longer than the requests of one refresh can take. */
const claimMs = 30_000;

/** The provider no longer confirms a person's sign-in. The message may be shown to them. */
export class SignInExpiredError extends Error {}

export interface PersonSubject {
  readonly client: oidc.Configuration;
  readonly clientSecret: Secret;
  readonly idToken: Secret;
  readonly refreshToken: Secret | undefined;
}

interface Account extends AccountRow {
  readonly provider: Provider;
  readonly tokens: Secret<ProviderTokens> | undefined;
  readonly uncheckedMs: number | null;
}

/**
 * A current ID token of the person behind a personal agent. Nothing for a service agent, and for a person without an
 * account at the org's provider. Call it outside any transaction.
 * @throws SignInExpiredError when the provider gives no new ID token. Other errors mean that it could not be asked.
 */
export async function personSubject(
  deps: SignInDeps,
  orgId: string,
  agentId: string,
): Promise<PersonSubject | undefined> {
  const [agent] = await deps.database.read(
    orgId,
    (sql) =>
      sql<
        Columns<"agents", "memberId">[]
      >`select member_id from agents where id = ${agentId} and offboarded_at is null`,
  );
  let account = agent?.memberId ? await loadAccount(deps, orgId, agent.memberId) : undefined;
  if (!account) return undefined;
  if (!currentIdToken(account)) account = await refresh(deps, account);
  const idToken = account && currentIdToken(account);
  if (account && idToken) {
    const { provider } = account;
    const stored = account.tokens?.reveal().refreshToken;
    const refreshToken = stored ? new Secret(stored) : undefined;
    return { client: await deps.providers.get(provider), clientSecret: provider.clientSecret, idToken, refreshToken };
  }
  throw new SignInExpiredError(
    `Your sign-in at the identity provider has expired. Sign in again at ${deps.publicUrl()}${signInPath}?org=${orgId}`,
  );
}

/** Whether a person may have new tokens. It asks the provider, which also brings their groups up to date. */
export async function isStillVouchedFor(deps: SignInDeps, orgId: string, memberId: string): Promise<boolean> {
  let account = await loadAccount(deps, orgId, memberId);
  // Setting a provider signs out all who have no account there.
  if (!account) return true;
  if (whyOpenToAll(account.provider, account.provider.mapsEveryone)) return false;
  if ((account.uncheckedMs ?? 0) > recheckAfterMs) {
    const former = account;
    account = await refresh(deps, former).catch((error: unknown) => {
      deps.logger.warn({ orgId, cause: describeFailure(error) }, "cannot ask the identity provider about a person");
      return former;
    });
  }
  return (account?.uncheckedMs ?? maxUncheckedMs) < maxUncheckedMs;
}

/** The refresh token of a person's former sign-in, if that was through the same client. */
export async function storedRefreshToken(
  deps: SignInDeps,
  { orgId, clientId }: Provider,
  subject: string,
): Promise<string | undefined> {
  const member = await deps.database.read(orgId, (sql) => memberOfAccount(sql, subject));
  const tokens = member && (await loadAccount(deps, orgId, member.id))?.tokens?.reveal();
  return tokens && [decodeJwt(tokens.idToken).aud].flat().includes(clientId) ? tokens.refreshToken : undefined;
}

function currentIdToken({ tokens }: Account): Secret | undefined {
  const idToken = tokens?.reveal().idToken;
  return idToken && (decodeJwt(idToken).exp ?? 0) > Date.now() / 1000 + minIdTokenLifeS
    ? new Secret(idToken)
    : undefined;
}

function loadAccount(deps: SignInDeps, orgId: string, memberId: string): Promise<Account | undefined> {
  return deps.database.read(orgId, async (sql) => {
    const [row] = await sql<Omit<Account, "provider" | "tokens">[]>`
      select *, -${msUntil(sql, sql`checked_at`)} as unchecked_ms from member_accounts where member_id = ${memberId}`;
    const provider = row && (await openProvider(sql, deps.vault));
    if (!row || !provider) return undefined;
    const json = row.ciphertext && (await (await deps.vault.opener(sql))(contextOfAccount(row), row.ciphertext));
    return { ...row, provider, tokens: json ? new Secret(JSON.parse(json.reveal())) : undefined };
  });
}

/** A refresh token may work only once, so one caller on one replica uses it, and the others wait for the result. */
async function refresh(deps: SignInDeps, account: Account): Promise<Account | undefined> {
  const { orgId, memberId, version } = account;
  const { idToken, refreshToken } = account.tokens?.reveal() ?? {};
  if (!idToken || !refreshToken) return account;
  for (;;) {
    const claimed = await deps.database.write(
      orgId,
      (sql) => sql`
        update member_accounts set refreshing_until = ${fromNow(sql, claimMs)}
        where member_id = ${memberId} and version = ${version} and coalesce(refreshing_until < now(), true)`,
    );
    if (claimed.count > 0) break;
    await sleep(100, undefined, { signal: deps.stopping });
    const latest = await loadAccount(deps, orgId, memberId);
    if (latest?.version !== version) return latest;
  }
  try {
    await redeem(deps, account, { idToken, refreshToken });
  } finally {
    await deps.database.write(
      orgId,
      (sql) => sql`update member_accounts set refreshing_until = null where member_id = ${memberId}`,
    );
  }
  return loadAccount(deps, orgId, memberId);
}

async function redeem(deps: SignInDeps, account: Account, former: Required<ProviderTokens>): Promise<void> {
  const { orgId, memberId, subject, version, provider } = account;
  // A sign-in or a reset may have come in between, and is newer.
  const member = async (sql: Sql): Promise<MemberRow | undefined> => {
    const same = await sql`
      select from member_accounts where member_id = ${memberId} and subject = ${subject} and version = ${version}`;
    return same.length > 0 ? getMember(sql, memberId) : undefined;
  };
  const client = await deps.providers.get(provider);
  const reply = await oidc.refreshTokenGrant(client, former.refreshToken).catch((error: unknown) => {
    if (error instanceof oidc.ResponseBodyError && error.error === "invalid_grant") return undefined;
    throw error;
  });
  const end = (): Promise<void> =>
    writeAsMember(
      deps,
      { orgId, action: "ProviderEndedSignIn", changesAccess: "as recorded", revokes: true, member },
      async (tx) => {
        await tx.sql`
        update member_accounts set ciphertext = null, key_version = null, checked_at = null, version = version + 1
        where member_id = ${memberId}`;
        await signOut(tx, memberId);
      },
    );
  if (!reply) return end();

  // The new refresh token is kept even if the rest of the reply is of no use.
  const [profile] = await Promise.allSettled([readProfile(provider, client, reply, subject)]);
  if (profile.status === "fulfilled" && profile.value?.ofTenant === false) return end();
  await writeAsMember(deps, { orgId, action: "SyncGroups", changesAccess: "if recorded", member }, async (tx) => {
    const idToken = (reply.claims()?.sub === subject && reply.id_token) || former.idToken;
    await storeTokens(tx, subject, { idToken, refreshToken: reply.refresh_token ?? former.refreshToken });
    if (profile.status === "rejected") return;
    const groups = profile.value?.namesGroups ? profile.value.groups : undefined;
    // Roles that the provider did not confirm stay, but only until a sign-in is due, where no claim means no groups.
    if (groups ? await endsFallback(tx.sql, memberId, groups) : await hasMappedGroup(tx.sql, memberId)) return;
    await vouch(tx, groups);
    await syncCaller(tx);
  });
  if (profile.status === "rejected") throw profile.reason;
}
