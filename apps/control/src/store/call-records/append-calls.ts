import { hashAfter, membersOf, type Shared, type SpooledCall } from "@teamgate/audit";
import { type Head, moveHead } from "../../kernel/audit-chain.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { type Fragment, insertMany, type Sql } from "../../platform/database/database.ts";
import { type CallerNames, callOwn, callPlace, callShared, searchKeys, secondOf, storedDigest } from "./call-row.ts";
import { type KnownParts, keepParts, takeParts } from "./known-parts.ts";
import { countWhenDue } from "./rollups.ts";

/** What some of a batch's calls share. */
interface Common {
  readonly shared: Shared;
  readonly names: CallerNames;
  readonly members: string;
  /** The sequence of the first of those calls. */
  readonly first: number;
  readonly caller: number;
  readonly target: number;
}

/** A Postgres array literal of values that need no quotes. The driver's own encoding takes several times as long. */
function literal(values: readonly (string | number | boolean | null)[]): string {
  return `{${(values.includes(null) ? values.map((value) => value ?? "null") : values).join()}}`;
}

const json = (details: object | undefined): string => (details ? JSON.stringify(details) : "");

export async function unknownCalls(sql: Sql, calls: readonly SpooledCall[]): Promise<SpooledCall[]> {
  // One probe for each id, whatever the planner believes of a table that is growing fast.
  const known = await sql<{ id: string }[]>`
    select id from unnest(${literal(calls.map((call) => call.requestId))}::text::uuid[]) id,
      lateral (select from audit_calls where request_id = id limit 1) known`;
  const knownIds = new Set(known.map(({ id }) => id));
  return calls.filter((call) => !knownIds.has(call.requestId));
}

/** Adds calls to the chain, and fails if it has one already. Run it in `withChain`. */
export async function appendCalls(
  sql: Sql,
  head: Head,
  calls: readonly SpooledCall[],
  perCount: number,
): Promise<number> {
  if (calls.length === 0) return 0;
  const [parts, nameOf] = await Promise.all([takeParts(sql, head), namesOf(sql, calls)]);
  const commons = new Map<Shared, Common>();
  let { sequence, hash } = head;
  const hashes: string[] = [];
  const commonOfEach = calls.map((call) => {
    const place = membersOf(callPlace(++sequence, call.requestId));
    let common = commons.get(call.shared);
    if (!common) {
      common = commonOf(call.shared, nameOf, parts, sequence);
      commons.set(call.shared, common);
    }
    hash = hashAfter(hash, `{${place},${common.members},${membersOf(callOwn(call))}}`);
    hashes.push(hash);
    return common;
  });
  const newCallers = [...commons.values()].filter(({ caller, first }) => caller === first);
  const newTargets = [...commons.values()].filter(({ target, first }) => target === first);
  await insertMany(sql, insertCalls(sql, head, calls, commonOfEach, hashes));
  if (newCallers.length > 0) await insertMany(sql, insertCallers(sql, head, newCallers));
  if (newTargets.length > 0) await insertMany(sql, insertTargets(sql, newTargets));
  await moveHead(sql, { sequence, hash });
  await countWhenDue(sql, { ...head, sequence }, calls.length, perCount);
  keepParts(head.orgId, parts, { sequence, hash });
  return calls.length;
}

/** The names of the calls' agents and the paths of their units, by id. */
async function namesOf(sql: Sql, calls: readonly SpooledCall[]): Promise<Map<string | null, string>> {
  const ids = (key: "agentId" | "unitId"): string => literal([...new Set(calls.map(({ shared }) => shared[key]))]);
  // Not `::text::uuid[]`, which a scan would parse again for each row.
  const rows = await sql<Columns<"agents", "id" | "name">[]>`
    select id, name from agents where id = any(${ids("agentId")}::uuid[])
    union all
    select id, path from units where id = any(${ids("unitId")}::uuid[])`;
  return new Map(rows.map(({ id, name }) => [id, name]));
}

function commonOf(it: Shared, nameOf: Map<string | null, string>, parts: KnownParts, first: number): Common {
  const names = { agentName: nameOf.get(it.agentId) ?? "", unitPath: nameOf.get(it.unitId) ?? "" };
  const idOf = (ids: Map<string, number>, fields: (string | null)[]): number => {
    // No stored text has a NUL.
    const key = fields.join("\0");
    const id = ids.get(key);
    if (id !== undefined) return id;
    ids.set(key, first);
    parts.bytes += key.length + 100;
    return first;
  };
  const { agentId, unitId, keyId, route, edgeId, serverId, bindingId, policyId, serverName, method, verdict } = it;
  const { agentName, unitPath } = names;
  return {
    shared: it,
    names,
    members: membersOf(callShared(it, names)),
    first,
    caller: idOf(parts.callers, [agentId, unitId, agentName, keyId, unitPath, route, json(it.callerDetails)]),
    target: idOf(parts.targets, [edgeId, serverId, bindingId, policyId, serverName, method, verdict, it.identityRung]),
  };
}

// COPY is not allowed under row-level security. Arrays are the next cheapest to parse.

/** A column of values that need no quotes. */
function plain(sql: Sql, type: string, values: readonly (string | number | boolean | null)[]): Fragment {
  return sql`unnest(${literal(values)}::text::${sql.unsafe(type)}[])`;
}

/** A column of any text. One that is empty throughout, as most are, is not sent. */
function texts(sql: Sql, values: readonly string[]): Fragment {
  return sql`unnest(${values.some(Boolean) ? [...values] : []}::text[])`;
}

function insertCalls(
  sql: Sql,
  { orgId, sequence: after }: Head,
  calls: readonly SpooledCall[],
  commons: readonly Common[],
  hashes: readonly string[],
): Fragment {
  const keyOf = searchKeys(orgId);
  const own = <Key extends keyof SpooledCall>(key: Key): SpooledCall[Key][] => calls.map((call) => call[key]);
  const each = <Value>(of: (shared: Shared) => Value): Value[] => calls.map(({ shared }) => of(shared));
  const keys = (key: "agentId" | "unitId" | "serverId" | "tool"): Fragment =>
    plain(
      sql,
      "int",
      each((shared) => keyOf(shared[key])),
    );
  return sql`
    insert into audit_calls (
      org_id, sequence, revision, caller, target, duration_us, count, second, agent_key, unit_key, server_key, tool_key,
      request_id, arguments_cut, hash, arguments_digest, tool, outcome, reason, arguments, inner_tools, details
    )
    select (select current_org()), ${after}::bigint + n, revision, caller, target, duration_us, count, second, agent_key,
      unit_key, server_key, tool_key, request_id, arguments_cut, decode(hash, 'hex'), decode(coalesce(digest, ''), 'hex'),
      coalesce(tool, ''), outcome, coalesce(reason, ''), coalesce(arguments, ''), coalesce(inner_tools, ''),
      coalesce(details, '')
    from (
      select generate_series(1, ${calls.length}::int) as n,
        ${plain(
          sql,
          "bigint",
          each(({ revision }) => revision),
        )} as revision,
        ${plain(
          sql,
          "bigint",
          commons.map(({ caller }) => caller),
        )} as caller,
        ${plain(
          sql,
          "bigint",
          commons.map(({ target }) => target),
        )} as target,
        ${plain(sql, "bigint", own("durationUs"))} as duration_us,
        ${plain(sql, "int", own("count"))} as count,
        ${plain(sql, "int", own("requestId").map(secondOf))} as second,
        ${keys("agentId")} as agent_key,
        ${keys("unitId")} as unit_key,
        ${keys("serverId")} as server_key,
        ${keys("tool")} as tool_key,
        ${plain(sql, "boolean", own("argumentsCut"))} as arguments_cut,
        unnest(string_to_array(${own("requestId").join()}::text, ','))::uuid as request_id,
        unnest(string_to_array(${hashes.join()}::text, ',')) as hash,
        unnest(string_to_array(${own("argumentsDigest").map(storedDigest).join()}::text, ',')) as digest,
        unnest(string_to_array(${own("outcome").join()}::text, ',')) as outcome,
        ${texts(
          sql,
          each(({ tool }) => tool),
        )} as tool,
        ${texts(sql, own("reason"))} as reason,
        ${texts(sql, own("arguments"))} as arguments,
        ${texts(
          sql,
          each(({ innerTools }) => innerTools?.join("\n") ?? ""),
        )} as inner_tools,
        ${texts(sql, own("details").map(json))} as details
    ) calls`;
}

function insertCallers(sql: Sql, { period }: Head, added: readonly Common[]): Fragment {
  const shared = <Key extends keyof Shared>(key: Key): Shared[Key][] => added.map((it) => it.shared[key]);
  return sql`
    insert into audit_callers (period, id, agent_id, unit_id, agent_name, unit_path, key_id, route, caller_details)
    select ${period}::bigint, ${plain(
      sql,
      "bigint",
      added.map(({ caller }) => caller),
    )},
      ${plain(sql, "uuid", shared("agentId"))}, ${plain(sql, "uuid", shared("unitId"))},
      unnest(${added.map(({ names }) => names.agentName)}::text[]),
      unnest(${added.map(({ names }) => names.unitPath)}::text[]),
      unnest(${shared("keyId")}::text[]), unnest(${shared("route")}::text[]),
      unnest(${shared("callerDetails").map(json)}::text[])`;
}

function insertTargets(sql: Sql, added: readonly Common[]): Fragment {
  const shared = <Key extends keyof Shared>(key: Key): Shared[Key][] => added.map((it) => it.shared[key]);
  return sql`
    insert into audit_targets (id, edge_id, server_id, binding_id, policy_id, server_name, method, verdict, identity_rung)
    select ${plain(
      sql,
      "bigint",
      added.map(({ target }) => target),
    )},
      ${plain(sql, "uuid", shared("edgeId"))}, ${plain(sql, "uuid", shared("serverId"))},
      ${plain(sql, "uuid", shared("bindingId"))}, ${plain(sql, "uuid", shared("policyId"))},
      unnest(${shared("serverName")}::text[]), unnest(${shared("method")}::text[]),
      unnest(${shared("verdict")}::text[]), unnest(${shared("identityRung")}::text[])`;
}
