import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { promisify } from "node:util";
import postgres from "postgres";
import { findProgram } from "./programs.ts";
import { postgresUrl } from "./run.ts";

export interface TestDatabase {
  url: string;
  drop(): Promise<void>;
}

/** A new empty database on the run's real Postgres, reached as the superuser. Roles are shared by the whole run. */
export async function createDatabase(): Promise<TestDatabase> {
  const server = await postgresUrl();
  const name = `test_${randomBytes(8).toString("hex")}`;
  await execute(server, `create database ${name}`);
  return {
    url: new URL(name, server).href,
    drop: () => execute(server, `drop database if exists ${name} with (force)`),
  };
}

/** Schema and rows as pg_dump prints them. `bytea` values appear in hex. */
export async function dumpDatabase(url: string): Promise<string> {
  const { stdout } = await promisify(execFile)(findProgram("pg_dump"), ["--dbname", url], { maxBuffer: 2 ** 28 });
  return stdout;
}

async function execute(url: string, statement: string): Promise<void> {
  const sql = postgres(url, { max: 1, onnotice: () => {} });
  try {
    await sql.unsafe(statement);
  } finally {
    await sql.end();
  }
}
