import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { tempDir } from "@teamgate/testkit";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { withLiveCopy } from "./live-copy.ts";
import { startEmbeddedPostgres } from "./postgres.ts";
import { upkeepIntervalMs } from "./upkeep.ts";

const patience = { timeout: 90_000, interval: 10 };
let dir: string;
let db: Awaited<ReturnType<typeof startEmbeddedPostgres>>;
let sql: typeof db.sql;

async function open(options = {}) {
  db = await startEmbeddedPostgres(dir, { onnotice: () => {}, ...options });
  sql = db.sql;
}

/** Another process that opens the database, commits one row and leaves a second uncommitted. */
function startWriter() {
  const script = `
    import { startEmbeddedPostgres } from ${JSON.stringify(new URL("./postgres.ts", import.meta.url).href)};
    const { sql } = await startEmbeddedPostgres(process.argv[1]);
    await sql.unsafe("insert into notes values (-1, 'committed')");
    await sql.begin(async (tx) => {
      await tx.unsafe("insert into notes values (-2, 'uncommitted')");
      console.log("written");
      await new Promise((resolve) => process.stdin.resume().on("end", resolve));
    });`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script, dir], { stdio: ["pipe", "pipe", 2] });
  return { child, kill: () => Promise.all([once(child, "exit"), child.kill("SIGKILL")]) };
}

// Every test here runs on a database whose very first start was killed half way, in a path too long for a Unix socket.
beforeAll(async () => {
  dir = join(await tempDir(), "deep ".repeat(40));
  const first = startWriter();
  await vi.waitUntil(() => fs.existsSync(join(dir, "postgres.new", "base")), patience);
  await first.kill();
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  await open();
  await sql`create table notes (id int primary key, body text)`;
});
afterEach(() => vi.restoreAllMocks());
afterAll(() => db.close());

// Postgres opens only files that agree with it in all of these. If an upgrade of PGlite changes one, no user's data
// directory opens any more: see "Upgrading PGlite" in docs/internals/contributing.md before you touch these values.
test("PGlite writes, and so opens, the same files as in every release so far", async () => {
  expect(fs.readFileSync(join(dir, "postgres", "PG_VERSION"), "utf8")).toBe("19\n");
  const [format] =
    await sql`select * from pg_control_system(), pg_control_init(), pg_database where datname = 'postgres'`;
  expect(format).toMatchObject({
    pg_control_version: 1905,
    catalog_version_no: 202610061,
    datcollate: "C",
    datctype: "C.UTF-8",
    max_data_alignment: 8,
    float8_pass_by_value: true,
    max_identifier_length: 64,
    max_index_columns: 32,
    database_block_size: 8192,
    blocks_per_segment: 131072,
    wal_block_size: 8192,
    max_toast_chunk_size: 1996,
    large_object_chunk_size: 2048,
  });
});

test("each commit syncs the WAL before it returns, and a read syncs nothing", async () => {
  const fsync = vi.spyOn(fs, "fsyncSync");
  for (let id = 1; id <= 20; id++) {
    fsync.mockClear();
    await sql`insert into notes values (${id}, 'note')`;
    expect(fsync).toHaveBeenCalledOnce();
    const walDir = join(dir, "postgres", "pg_wal");
    const walFiles = fs.readdirSync(walDir).map((name) => fs.statSync(join(walDir, name)).ino);
    expect(walFiles).toContain(fs.fstatSync(fsync.mock.calls[0][0]).ino);
  }
  fsync.mockClear();
  await sql`select * from notes`;
  expect(fsync).not.toHaveBeenCalled();
});

test("an error rolls back its transaction or savepoint, and nothing else", async () => {
  const failing = sql.begin(async (tx) => {
    await tx`insert into notes values (100, 'lost')`;
    await Promise.all([tx`insert into notes values (${100}, 'again')`, tx`select ${1}::int`]);
  });
  const recovering = sql.begin(async (tx) => {
    await tx`insert into notes values (101, 'kept')`;
    await expect(tx.savepoint((inner) => inner`select 1 / ${0}::int`)).rejects.toMatchObject({ code: "22012" });
  });
  await expect(failing).rejects.toMatchObject({ code: "23505" });
  await recovering;
  expect(await sql`select id from notes where id in (100, 101)`).toEqual([{ id: 101 }]);
});

test("pipelined queries each get their own result or error", async () => {
  const numbers = Array.from({ length: 3000 }, (_, n) => n);
  const queries = [
    (n) => sql`select ${n}::int as n`,
    (n) => sql`select ${n}::int / 0 as n`,
    (n) => sql`select ${n}::int from missing`,
    (n) => sql.begin((tx) => tx`select ${n}::int as n`),
  ];
  const answer = (n) =>
    queries[n % 4](n).then(
      ([row]) => row.n,
      (error) => error.code,
    );
  expect(await Promise.all(numbers.map(answer))).toEqual(numbers.map((n) => [n, "22012", "42P01", n][n % 4]));
});

test("large parameters and results arrive whole", async () => {
  const text = "é0123456789".repeat(1_000_000);
  const [row] = await sql`select ${text}::text as text`;
  expect(row.text === text).toBe(true);
  const rows = await sql`select n from generate_series(1, 100000) n`;
  expect(rows.reduce((sum, { n }) => sum + n, 0)).toBe(5_000_050_000);
});

test("endless recursion is an ordinary error", async () => {
  await sql`create function endless() returns int language plpgsql as 'begin return endless(); end'`;
  await expect(sql`select endless()`).rejects.toMatchObject({ code: "54001" });
});

test("a query that crashes the engine fails with its transaction, and the database recovers", async () => {
  const crashing = sql.begin(async (tx) => {
    await tx`insert into notes values (102, 'lost')`;
    await tx`select ${"[".repeat(1_000_000)}::text::jsonb`;
  });
  await expect(crashing).rejects.toMatchObject({ code: "CONNECTION_CLOSED" });
  expect(await sql`select id from notes where id in (101, 102)`).toEqual([{ id: 101 }]);
});

test("a second connection is refused rather than mixed into the first", async () => {
  await expect(sql.listen("news", () => {})).rejects.toThrow("only one connection");
  expect(await sql`select 1 as n`).toEqual([{ n: 1 }]);
});

test("upkeep removes a hot table's dead rows and spent WAL", async () => {
  const walDir = join(dir, "postgres", "pg_wal");
  const walSegments = () => fs.readdirSync(walDir).filter((name) => /^[0-9A-F]{24}$/.test(name)).length;
  const pages = async () => (await sql`select (pg_relation_size('counter') / 8192)::int as pages`)[0].pages;
  await sql`create table counter as select 0 as n`;
  await sql`create index on counter (n)`;
  await sql`do $$ begin for i in 1..3000 loop update counter set n = n + 1; end loop; end $$`;
  for (let segment = 0; segment < 8; segment++) {
    await sql`update counter set n = n + 1`;
    await sql`select pg_switch_wal()`;
  }
  expect(walSegments()).toBeGreaterThan(7);
  expect(await pages()).toBeGreaterThan(10);

  await vi.waitUntil(async () => {
    vi.advanceTimersByTime(upkeepIntervalMs);
    const [table] = await sql`select vacuum_count::int from pg_stat_user_tables where relname = 'counter'`;
    return table.vacuum_count > 0 && walSegments() <= 5;
  }, patience);

  // The space of the dead rows is used again.
  const before = await pages();
  await sql`do $$ begin for i in 1..2000 loop update counter set n = n + 1; end loop; end $$`;
  expect(await pages()).toBe(before);
});

describe("a live copy", () => {
  const copyDir = () => join(dir, "backup.tmp");

  /** Runs `work` before each file that is copied. */
  function beforeEachCopy(work) {
    const { copyFile } = fs.promises;
    const spy = vi.spyOn(fs.promises, "copyFile").mockImplementation(async (from, ...rest) => {
      await work(from);
      return copyFile(from, ...rest);
    });
    syncBuiltinESMExports();
    onTestFinished(() => {
      spy.mockRestore();
      syncBuiltinESMExports();
    });
  }

  test("is one snapshot, although pages are written, files come and go, and a checkpoint falls due", async () => {
    await sql`create table debits as select 0 as n`;
    await sql`create table credits as select 0 as n`;
    const [{ files }] =
      await sql`select array[pg_relation_filepath('debits'), pg_relation_filepath('credits')] as files`;
    let transfers = 0;
    beforeEachCopy(async (file) => {
      if (!files.some((it) => file.endsWith(it))) return;
      await sql`with debit as (update debits set n = n - 1) update credits set n = n + 1`;
      await sql.unsafe(`create table late${++transfers} as select 1 as n`);
      await sql`drop table if exists counter`;
      // More than the buffers hold, so that the changed pages go to their files.
      await sql`create table counter (filler text) with (fillfactor = 10)`;
      await sql`insert into counter select repeat('x', 900) from generate_series(1, 20000)`;
      for (const _ of [1, 2]) await sql`select pg_logical_emit_message(true, '', ''), pg_switch_wal()`;
      vi.advanceTimersByTime(upkeepIntervalMs);
      // Upkeep's queries take turns with these.
      for (let turn = 0; turn < 30; turn++) await sql`select`;
    });
    const rows = await withLiveCopy(dir, async (copy) => {
      await sql`update credits set n = 100`;
      const opened = await startEmbeddedPostgres(copy);
      return opened.sql`select d.n as debit, c.n as credit from debits d, credits c, late1, late2`.finally(
        opened.close,
      );
    });
    expect(rows).toEqual([{ debit: -2, credit: 2 }]);
    expect(fs.existsSync(copyDir())).toBe(false);
  });

  test("is given up if the database takes a checkpoint after all, as it does when it restarts", async () => {
    beforeEachCopy((file) => file.endsWith("postgresql.conf") && sql`checkpoint`);
    await expect(withLiveCopy(dir, vi.fn())).rejects.toThrow("Run the backup again");
    expect(fs.existsSync(copyDir())).toBe(false);
  });

  test("is refused without room, and while another is in use", async () => {
    await withLiveCopy(dir, () => expect(withLiveCopy(dir, vi.fn())).rejects.toThrow("Another backup is running"));
    const statfs = vi.spyOn(fs.promises, "statfs").mockResolvedValue({ bavail: 100, bsize: 1e6 });
    syncBuiltinESMExports();
    await expect(withLiveCopy(dir, vi.fn())).rejects.toThrow(/needs \d+ MB in .* and 100 MB are free/);
    statfs.mockRestore();
    syncBuiltinESMExports();
  });

  test("that a killed backup left is removed by upkeep", async () => {
    fs.mkdirSync(join(copyDir(), "postgres"), { recursive: true });
    await vi.waitUntil(() => vi.advanceTimersByTime(upkeepIntervalMs) && !fs.existsSync(copyDir()), patience);
  });
});

test("the caller's pool settings and PG variables do not apply", async () => {
  await db.close();
  vi.stubEnv("PGSSLMODE", "require").stubEnv("PGUSER", "other").stubEnv("PGTARGETSESSIONATTRS", "standby");
  onTestFinished(() => vi.unstubAllEnvs());
  await open({ max: 10, idle_timeout: 0.001, max_lifetime: 0.001 });
  await sql`set application_name = 'same session'`;
  const slow = () => sql`select current_setting('application_name') as name from pg_sleep(0.02)`;
  expect((await Promise.all([slow(), slow()])).flat()).toEqual([{ name: "same session" }, { name: "same session" }]);
  expect(process.exitCode ?? 0).toBe(0);
});

test("after kill -9, committed rows are there and uncommitted ones are not", async () => {
  await db.close();
  const writer = startWriter();
  await once(writer.child.stdout, "data");
  await writer.kill();
  fs.writeFileSync(join(dir, "postgres", "postmaster.pid"), "");
  await open();
  expect(await sql`select body from notes where id < 0`).toEqual([{ body: "committed" }]);
});

test("a failed sync fails the commit and the database recovers from its WAL", async () => {
  vi.spyOn(fs, "fsyncSync").mockImplementationOnce(() => {
    throw Object.assign(new Error("disk failure"), { code: "EIO" });
  });
  await expect(sql`insert into notes values (200, 'in doubt')`).rejects.toMatchObject({
    cause: { message: expect.stringContaining("could not fsync") },
  });
  expect(await sql`select body from notes where id = 101`).toEqual([{ body: "kept" }]);
});

test("damaged files and those of another Postgres are reported, never replaced by a new database", async () => {
  await db.close();
  const versionFile = join(dir, "postgres", "PG_VERSION");
  const version = fs.readFileSync(versionFile);
  fs.rmSync(versionFile);
  await expect(open()).rejects.toThrow("PG_VERSION is missing");
  fs.writeFileSync(versionFile, "18\n");
  await expect(open()).rejects.toThrow(/is of Postgres 18, .*teamgate backup/);
  fs.writeFileSync(versionFile, version);
  const controlFile = join(dir, "postgres", "global", "pg_control");
  const control = fs.readFileSync(controlFile);
  fs.writeFileSync(controlFile, Buffer.from(control).fill(1, 20, 40));
  await expect(open()).rejects.toThrow(/Cannot open the embedded database.*checksum/);
  fs.writeFileSync(controlFile, control);
  await open();
  expect(await sql`select body from notes where id = 101`).toEqual([{ body: "kept" }]);
});
