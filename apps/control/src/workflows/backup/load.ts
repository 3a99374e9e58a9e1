import type { Sql } from "../../platform/database/database.ts";
import { decodeBackup, type Manifest } from "./format.ts";
import { listSequences, listTables, type Table } from "./schema.ts";

const batchBytes = 1024 * 1024;

/** Replaces the rows of a schema that this transaction has just made with those of a backup of the same version. */
export async function load(sql: Sql, file: string, manifest: Manifest): Promise<void> {
  const tables = await listTables(sql);
  const sequences = await listSequences(sql);
  checkFit(manifest, tables, sequences);
  const putBack = await liftGuards(sql, tables);
  await sql.unsafe(`truncate ${tables.map(({ name }) => name).join(", ")}`);

  const rows = rowsOf(file, manifest);
  for (const { name, columns, rows: count } of manifest.tables) {
    const insert = insertInto(tables.find((table) => table.name === name) as Table, columns);
    for (let left = count; left > 0; ) {
      const batch: string[] = [];
      for (let bytes = 0; left > 0 && bytes < batchBytes; left--) {
        const row = (await rows.next()).value as string;
        bytes += row.length;
        batch.push(row);
      }
      await sql.unsafe(insert, [`[${batch.join(",")}]`]);
    }
  }
  // Reads on to the checksum, since the file may have changed since it was verified.
  await rows.next();

  for (const { name, value, called } of manifest.sequences) {
    await sql`select setval(${name}::text::regclass, ${value}::bigint, ${called})`;
  }
  for (const statement of putBack) await sql.unsafe(statement);
  await sql.unsafe(`analyze ${tables.map(({ name }) => name).join(", ")}`);
}

async function* rowsOf(file: string, verified: Manifest): AsyncGenerator<string, void> {
  for await (const item of decodeBackup(file)) {
    if (typeof item === "string") yield item;
    else if (JSON.stringify(item) !== JSON.stringify(verified)) throw new Error(`${file} changed while it was read.`);
  }
}

/** A column's name as it can be compared. Versions of Postgres differ in the words that they quote, such as json. */
function plain(column: string): string {
  return column.replace(/^"([a-z_]+)"$/, "$1");
}

// This also keeps every name in the file, short of those that the catalog has, out of the SQL.
function checkFit(manifest: Manifest, tables: Table[], sequences: string[]): void {
  const namesIn = (list: readonly Pick<Table, "name" | "columns">[], more: string[]): string[] =>
    list.flatMap(({ name, columns }) => [name, ...columns.map((column) => `${name}.${plain(column)}`)]).concat(more);
  const own = namesIn(tables, sequences);
  const saved = namesIn(
    manifest.tables,
    manifest.sequences.map(({ name }) => name),
  );
  const odd = saved.find((name) => !own.includes(name)) ?? own.find((name) => !saved.includes(name));
  if (odd !== undefined) {
    throw new Error(
      `The backup and Teamgate's schema differ in ${JSON.stringify(odd)}, so its database was altered by hand. Undo that there, and back it up again.`,
    );
  }
}

/**
 * Takes away what stands in the way of rows in any order, and the indexes that are quicker to build afterwards. Returns
 * the statements that put it back, and check it.
 */
async function liftGuards(sql: Sql, tables: Table[]): Promise<string[]> {
  const names = tables.map(({ name }) => name);
  const guards = await sql<{ lift: string; restore: string }[]>`
    select format('alter table %s drop constraint %I', conrelid::regclass, conname) as lift,
      format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as restore
    from pg_constraint where contype = 'f' and conparentid = 0 and conrelid = any(${names}::text[]::regclass[])
    union all
    select format('drop index %s', indexrelid::regclass), pg_get_indexdef(indexrelid)
    from pg_index join pg_class on oid = indexrelid
    where not (indisunique or indisexclusion) and relkind = 'i' and indrelid = any(${names}::text[]::regclass[])
    union all
    select format('alter table %s disable trigger %I', tgrelid::regclass, tgname),
      format('alter table %s enable trigger %I', tgrelid::regclass, tgname)
    from pg_trigger where not tgisinternal and tgenabled = 'O' and tgrelid = any(${names}::text[]::regclass[])`;
  // Last, so that the foreign keys are checked against all rows.
  const forced = tables
    .filter((table) => table.forced)
    .map(({ name }) => ({
      lift: `alter table ${name} no force row level security`,
      restore: `alter table ${name} force row level security`,
    }));
  for (const { lift } of [...guards, ...forced]) await sql.unsafe(lift);
  return [...guards, ...forced].map(({ restore }) => restore);
}

function insertInto(table: Table, saved: readonly string[]): string {
  const names = saved.map(plain);
  const values = table.columns.map(
    (column, index) => `(line ->> ${names.indexOf(plain(column))})::${table.types[index]}`,
  );
  return `insert into ${table.name} (${table.columns.join(", ")}) overriding system value
    select ${values.join(", ")} from jsonb_array_elements($1::text::jsonb) line`;
}
