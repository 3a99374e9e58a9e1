import { type Catalog, type Facts, Model } from "@teamgate/access";
import type { Columns } from "../platform/database/columns.ts";
import { all, type Fragment, forEachId, msUntil, type Sql } from "../platform/database/database.ts";
import { type BindingRow, selectBindings } from "../store/bindings/bindings.ts";
import { type ContentRow, contentsOf, unionOfTools } from "../store/catalogs/catalogs.ts";
import { dispatchersOf, recognizeIn } from "../store/catalogs/dispatchers.ts";
import { pinnedHints } from "../store/catalogs/hints.ts";
import type { SealedCredential } from "../store/credentials/secrets.ts";
import { followedAgents, rulesFollowing } from "../store/flows/flow-rules.ts";
import { type OverrideRow, ofOrgOr, selectOverrides } from "../store/overrides/overrides.ts";
import { withUndeclared } from "../store/overrides/undeclared.ts";
import { type RuleRow, selectRuleFacts, selectRules } from "../store/rules/rules.ts";
import { isDelegated } from "../store/servers/server-settings.ts";
import type { ServerRow } from "../store/servers/servers.ts";
import { type SuspensionRow, suspensionsOver } from "../store/suspensions/suspensions.ts";
import type { UnitRow } from "../store/units/units.ts";
import { loadScopedInputs, type ScopedInputs } from "./scoped-inputs.ts";

export interface ModelServer extends ServerRow {
  readonly tools: readonly string[];
  readonly delegated: boolean;
}

interface ModelCatalog extends Catalog {
  readonly id: string;
  readonly digest: string | null;
  readonly prompts: readonly string[];
  /** Above zero while its first discovery is awaited. */
  readonly awaitedMs: number | null;
  /** True until the catalog's first discovery has ended. */
  readonly untried: boolean;
  /** A discovery failed within the last minute, with the present credential and settings. */
  readonly justFailed?: boolean;
  /** For an agent's catalog: how long ago the agent last needed it, and whether it is no longer refreshed. */
  readonly unusedMs: number | null;
  readonly resting: boolean;
}

export interface StoredFacts extends Facts, ScopedInputs {
  readonly units: readonly UnitRow[];
  readonly servers: readonly ModelServer[];
  readonly bindings: readonly BindingRow[];
  readonly rules: ScopedInputs["rules"];
  readonly credentials: readonly SealedCredential[];
  readonly catalogs: readonly ModelCatalog[];
  readonly suspensions: readonly SuspensionRow[];
  readonly overrides: readonly OverrideRow[];
}

export type StoredModel = Model<StoredFacts>;

export interface ModelQuery {
  /** The units that may act. */
  readonly unitIds: readonly string[];
  /** The servers to load. By default, every server that has a binding near the units. */
  readonly serverIds?: readonly string[];
  readonly agentIds?: readonly string[];
  /** Also load the siblings' unshared bindings. They decide nothing, but explanations mention them. */
  readonly nearMisses?: boolean;
  /** Load only the rules `r` that meet this condition. Such a model must not be asked for verdicts. */
  readonly onlyRules?: Fragment;
  /** Leave out who set each rule, and the names in it. Such a model must not be asked to describe a rule. */
  readonly bareRules?: boolean;
  /** As if nothing were suspended, for questions about what the rules grant. */
  readonly resumed?: boolean;
  /**
   * For compiling views: it also has the inputs on which no verdict depends. It is kept in memory, so its credentials
   * have no ciphertext.
   */
  readonly forViews?: boolean;
}

/** Loads the part of the org that bears on a question, so the work does not grow with the rest of the org. */
export async function loadModel(sql: Sql, query: ModelQuery): Promise<StoredModel> {
  const unitIds = [...new Set(query.unitIds)];
  const agentIds = [...(query.agentIds ?? [])];
  const lineages = await sql<UnitRow[]>`
    select found.* from (select distinct unnest(lineage) as id from units where id = any(${unitIds}::uuid[])) above,
      lateral (select * from units where id = above.id offset 0) found`;
  const bindings = await bindingsNear(sql, query, lineages);
  const lineageIds = new Set(idsOf(lineages));
  const siblingIds = bindings.map(({ unitId }) => unitId).filter((id) => !lineageIds.has(id));
  const serverIds = [...new Set(query.serverIds ?? bindings.map(({ serverId }) => serverId))];
  const scopes = { serverIds, unitIds: [...lineageIds, ...siblingIds], agentIds };

  const [siblings, servers, contents, inputs, credentials, suspensions] = await Promise.all([
    siblingIds.length > 0 ? sql<UnitRow[]>`select * from units where id = any(${siblingIds}::uuid[])` : [],
    sql<(ServerRow & { hasOverrides: boolean })[]>`
      select *, exists (select from tool_overrides where server_id = servers.id offset 0) as has_overrides
      from servers where id = any(${serverIds}::uuid[])`,
    contentsOf(sql, serverIds),
    loadScopedInputs(sql, scopes, query),
    credentialsOf(sql, scopes, idsOf(bindings), query.forViews),
    query.resumed ? [] : suspensionsOver(sql, agentIds),
  ]);
  const catalogs = await catalogsOf(sql, serverIds, credentials, agentIds);
  const recognized = await recognizeIn(sql, contents);
  const overriddenIds = idsOf(servers.filter(({ hasOverrides }) => hasOverrides));
  const overrides =
    overriddenIds.length === 0
      ? []
      : await sql<OverrideRow[]>`
        ${selectOverrides(sql)}
        where r.server_id = any(${overriddenIds}::uuid[]) and ${ofOrgOr(sql, scopes.unitIds)} order by r.created_at, r.id`;
  const delegatedIds = new Set(idsOf(servers.filter(isDelegated)));
  const pooled =
    agentIds.length > 0 || query.forViews ? [] : credentials.filter(({ serverId }) => delegatedIds.has(serverId));

  const contentsByServer = Map.groupBy(contents, ({ serverId }) => serverId);
  const contentByDigest = new Map(contents.map((content) => [content.digest, content]));
  return new Model<StoredFacts>({
    units: [...lineages, ...siblings],
    servers: servers.map((server) => ({
      ...server,
      delegated: delegatedIds.has(server.id),
      tools: unionOfTools(contentsByServer.get(server.id) ?? []),
      annotations: pinnedHints(contentsByServer.get(server.id) ?? []),
      dispatchers: dispatchersOf(server.dispatcherSettings, contentsByServer.get(server.id) ?? [], recognized),
    })),
    bindings,
    ...inputs,
    rules: inputs.rules.concat(query.onlyRules ? [] : await followingRules(sql, agentIds, query)),
    credentials,
    suspensions,
    overrides: await withUndeclared(sql, overrides, contents),
    catalogs: catalogs
      .map((catalog): ModelCatalog => {
        const content = contentByDigest.get(catalog.digest ?? "");
        return { ...catalog, tools: content?.tools ?? [], prompts: content?.prompts ?? [] };
      })
      .concat(await pooledCatalogs(sql, pooled, contentByDigest)),
  });
}

/**
 * A query for the agents that have a rule, credential, catalog or suspension of their own. Only these need naming in
 * `ModelQuery.agentIds`.
 */
export function particularAgents(sql: Sql, serverIds: readonly string[]): Fragment {
  const owners = (table: string): Fragment => sql`
    select agent_id as id from ${sql(table)}
    where (server_id = any(${[...serverIds]}::uuid[]) or server_id is null) and agent_id is not null`;
  return sql`${followedAgents(sql)} union ${owners("rules")} union ${owners("credentials")} union ${owners("catalogs")} union ${owners("suspensions")}`;
}

async function followingRules(sql: Sql, agentIds: string[], { bareRules }: ModelQuery): Promise<RuleRow[]> {
  if (agentIds.length === 0) return [];
  const select = bareRules ? selectRuleFacts : selectRules;
  return sql<RuleRow[]>`${select(sql, sql`(${forEachId(sql, agentIds, rulesFollowing(sql, sql`each.id`))})`)}`;
}

export function selectCredentialFacts(sql: Sql, forViews = false): Fragment {
  return sql`
    select id, server_id, binding_id, agent_id, version, ${forViews ? sql`''::bytea as` : sql``} ciphertext from credentials`;
}

function credentialsOf(
  sql: Sql,
  { serverIds, agentIds }: { serverIds: string[]; agentIds: string[] },
  bindingIds: string[],
  forViews?: boolean,
): Promise<SealedCredential[]> {
  const select = selectCredentialFacts(sql, forViews);
  return sql<SealedCredential[]>`
    ${forEachId(sql, serverIds, sql`${select} where server_id = each.id and binding_id is null and agent_id is null`)}
    union all
    ${forEachId(sql, bindingIds, sql`${select} where binding_id = each.id`)}
    union all
    select * from (${forEachId(sql, agentIds, sql`${select} where agent_id = each.id`)}) own
    where server_id = any(${serverIds}::uuid[])`;
}

type CatalogState = Columns<"catalogs", "id" | "serverId" | "credentialId" | "agentId" | "digest"> &
  Pick<ModelCatalog, "awaitedMs" | "untried" | "justFailed" | "unusedMs" | "resting">;

/** What a model says of a row of `catalogs`, apart from its content. */
export function catalogState(sql: Sql): Fragment {
  return sql`
    id, server_id, credential_id, agent_id, digest, ${msUntil(sql, sql`awaited_until`)} as awaited_ms,
    attempted_at is null and digest is null as untried, -${msUntil(sql, sql`used_at`)} as unused_ms,
    due_at is not distinct from 'infinity' as resting,
    failures > 0 and attempted_at > now() - interval '1 minute' as just_failed`;
}

function catalogsOf(
  sql: Sql,
  serverIds: string[],
  credentials: readonly SealedCredential[],
  agentIds: string[],
): Promise<CatalogState[]> {
  const select = sql`
    select id, server_id, credential_id, agent_id, digest, awaited_until, attempted_at, used_at, due_at, failures
    from catalogs`;
  return sql<CatalogState[]>`
    select ${catalogState(sql)}
    from (
      ${forEachId(sql, serverIds, sql`${select} where server_id = each.id and credential_id is null and agent_id is null`)}
      union all
      ${forEachId(sql, idsOf(credentials), sql`${select} where credential_id = each.id and agent_id is null`)}
      union all
      select * from (${forEachId(sql, agentIds, sql`${select} where agent_id = each.id`)}) own
      where credential_id = any(${idsOf(credentials)}::uuid[])
    ) near`;
}

/** For a question about no agent in particular, a delegated credential has what any of its agents discovered. */
async function pooledCatalogs(
  sql: Sql,
  credentials: readonly SealedCredential[],
  contents: ReadonlyMap<string, ContentRow>,
): Promise<ModelCatalog[]> {
  if (credentials.length === 0) return [];
  const rows = await sql<(Columns<"catalogs", "serverId" | "credentialId"> & { digests: string[] })[]>`
    select server_id, credential_id, array_agg(distinct digest) as digests from catalogs
    where server_id = any(${credentials.map(({ serverId }) => serverId)}::uuid[])
      and credential_id = any(${idsOf(credentials)}::uuid[]) and digest is not null
    group by server_id, credential_id`;
  return rows.map(({ digests, ...owner }) => ({
    ...owner,
    id: "",
    digest: null,
    awaitedMs: null,
    untried: false,
    unusedMs: null,
    resting: false,
    prompts: [],
    tools: unionOfTools(digests.flatMap((digest) => contents.get(digest) ?? [])),
  }));
}

function bindingsNear(sql: Sql, query: ModelQuery, lineages: readonly UnitRow[]): Promise<BindingRow[]> {
  const asked = new Set(query.unitIds);
  const parentIds = [...new Set(lineages.filter(({ id }) => asked.has(id)).map(({ parentId }) => parentId))];
  const ofSiblings = all(
    sql,
    !query.nearMisses && sql`b.visibility = 'shared_siblings'`,
    sql`owner.parent_id = any(${parentIds}::uuid[]) ${parentIds.includes(null) ? sql`or owner.parent_id is null` : sql``}`,
    sql`b.unit_id <> all(${idsOf(lineages)}::uuid[])`,
  );
  // Found by their units alone, since a popular server has bindings all over the org.
  return sql<BindingRow[]>`
    select found.* from (
      ${forEachId(sql, idsOf(lineages), sql`select id, server_id from bindings where unit_id = each.id`)}
      union all
      (select b.id, b.server_id from bindings b join units owner on owner.id = b.unit_id where ${ofSiblings} offset 0)
    ) near, lateral (${selectBindings(sql)} where b.id = near.id offset 0) found
    where ${all(sql, query.serverIds && sql`near.server_id = any(${[...query.serverIds]}::uuid[])`)}`;
}

function idsOf(rows: readonly { id: string }[]): string[] {
  return rows.map(({ id }) => id);
}
