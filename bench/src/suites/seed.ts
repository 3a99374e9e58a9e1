import { readFile } from "node:fs/promises";
import type { Gateway } from "../harness/gateway.ts";

/** The ids that the SQL files give their rows, with `pg_temp.id`. */
export function seededId(kind: number, n: number): string {
  return `${kind}0000000-0000-0000-0000-${(n + 1).toString(16).padStart(12, "0")}`;
}

/** Runs a SQL file of this folder for the gateway's org, in one transaction with these settings. */
export async function seed({ admin, sql }: Gateway, file: string, settings: Record<string, string>): Promise<void> {
  const orgId = (await admin.orgs.getOrg({})).org?.id ?? "";
  await sql.begin(async (sql) => {
    for (const [name, value] of Object.entries({ "app.org_id": orgId, ...settings })) {
      await sql`select set_config(${name}, ${value}, true)`;
    }
    await sql`
      create or replace function pg_temp.id(kind integer, n bigint) returns uuid language sql immutable
        return (to_hex(kind) || lpad(to_hex(n + 1), 31, '0'))::uuid`;
    // The columns by which call records are searched, as the control plane makes them.
    await sql`
      create or replace function pg_temp.search_key(value text) returns integer language sql stable
        return ('x' || encode(substring(sha256(convert_to(current_org() || value, 'UTF8')) for 4), 'hex'))::bit(32)::integer`;
    await sql.unsafe(await readFile(new URL(file, import.meta.url), "utf8")).simple();
  });
  await sql`vacuum analyze`;
  await sql`checkpoint`;
}
