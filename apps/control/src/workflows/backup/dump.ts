import type { Readable } from "node:stream";
import type postgres from "postgres";
import { only, type Sql } from "../../platform/database/database.ts";
import { requireInstance } from "../../platform/database/host.ts";
import { findCoverage } from "./coverage.ts";
import { encodeBackup, type Manifest } from "./format.ts";
import { listSequences, listTables, prepareForCopy, type Table } from "./schema.ts";

const batchBytes = 8 * 1024 * 1024;
const maxBatchRows = 2000;

/** The rows of one table, or of one org in it. */
interface Slice {
  readonly table: string;
  readonly orgId: string;
  readonly query: string;
  readonly rows: number;
  /** The bytes of its longest row. */
  readonly longest: number;
}

/** Hands `save` the bytes of one snapshot. It takes no lock that a running control plane would wait for. */
export function dump(pool: postgres.Sql, save: (bytes: Readable) => Promise<void>): Promise<void> {
  return pool.begin("isolation level repeatable read read only", async (sql) => {
    await prepareForCopy(sql);
    const tables = await listTables(sql);
    const names = tables.map(({ name }) => name);
    await requireInstance(sql);
    await holdSchema(sql, names);

    const { orgColumns, orgIds } = await findCoverage(sql, names);
    const slices: Slice[] = [];
    for (const table of tables) {
      const orgColumn = orgColumns.get(table.name);
      for (const orgId of orgColumn ? orgIds : [""]) {
        const slice = await measure(sql, table, orgColumn, orgId);
        if (slice.rows > 0) slices.push(slice);
      }
    }
    const rows = readRows(sql, slices);
    // If saving fails, a query that is on its way must still end within this transaction.
    await save(encodeBackup(await describe(sql, tables, slices), rows)).finally(() => rows.return(undefined));
  });
}

// A table that a migration rewrites looks empty to an older snapshot.
async function holdSchema(sql: Sql, tables: string[]): Promise<void> {
  await sql.unsafe(`lock table ${tables.join(", ")} in access share mode`);
  const rewritten = await sql`
    select from pg_class where oid = any(${tables}::text[]::regclass[]) and relfilenode <> pg_relation_filenode(oid)`;
  if (rewritten.length > 0) throw new Error("A table was rebuilt just as the backup began. Run it again.");
}

async function measure(sql: Sql, table: Table, orgColumn: string | undefined, orgId: string): Promise<Slice> {
  const row = `to_json(array[${table.columns.map((column) => `${column}::text`).join(", ")}])::text`;
  // Spelled out, because a look-up policy may let this user see the other orgs' rows too.
  const query = `select ${row} as line from ${table.name} ${orgColumn ? `where ${orgColumn} = current_org()` : ""}`;
  await enterOrg(sql, orgId);
  const size = await sql.unsafe<{ rows: number; longest: number }[]>(
    `select count(*)::float8 as rows, max(octet_length(line)) as longest from (${query}) slice`,
  );
  return { table: table.name, orgId, query, ...only(size) };
}

async function enterOrg(sql: Sql, orgId: string): Promise<void> {
  await sql`select set_config('app.org_id', ${orgId}, true)`;
}

async function describe(sql: Sql, tables: Table[], slices: Slice[]): Promise<Manifest> {
  const { schemaVersion, rootKeys } = only(
    await sql<{ schemaVersion: number; rootKeys: string[] }[]>`
      select (select max(version) from teamgate_migrations) as schema_version,
        array(select fingerprint from root_keys where state <> 'retired') as root_keys`,
  );
  const sequences: Manifest["sequences"][number][] = [];
  for (const name of await listSequences(sql)) {
    const state = await sql.unsafe<{ value: string; called: boolean }[]>(
      `select last_value::text as value, is_called as called from ${name}`,
    );
    sequences.push({ name, ...only(state) });
  }
  const rowsOf = (name: string): number => slices.reduce((sum, it) => sum + (it.table === name ? it.rows : 0), 0);
  return {
    schemaVersion,
    createdAt: new Date().toISOString(),
    rootKeys,
    sequences,
    tables: tables.map(({ name, columns }) => ({ name, columns, rows: rowsOf(name) })),
  };
}

async function* readRows(sql: Sql, slices: Slice[]): AsyncGenerator<string[]> {
  for (const { table, orgId, query, rows, longest } of slices) {
    await enterOrg(sql, orgId);
    await sql.unsafe(`declare slice no scroll cursor for ${query}`);
    const count = Math.min(maxBatchRows, Math.ceil(batchBytes / longest));
    for (let left = rows; left > 0; left -= count) {
      const batch = await sql.unsafe<{ line: string }[]>(`fetch ${count} from slice`);
      if (batch.length !== Math.min(left, count)) throw new Error(`The table ${table} changed within one snapshot.`);
      yield batch.map(({ line }) => line);
    }
    await sql`close slice`;
  }
}
