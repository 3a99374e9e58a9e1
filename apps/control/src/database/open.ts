import type { Secret } from "@teamgate/secret";
import postgres from "postgres";
import { refuseIfLeftBehind } from "../embedded/left-behind.ts";

export interface Connection {
  readonly pool: postgres.Sql;
  close(): Promise<void>;
}

const options = {
  transform: { column: { from: postgres.toCamel, to: postgres.fromCamel } },
  onnotice: (): void => {},
};

/** Opens Postgres, or without a URL the embedded database. The schema is left as it is. */
export function connectDatabase(dataDir: string, url: Secret | undefined): Promise<Connection> {
  return url ? connect(url) : embed(dataDir);
}

async function embed(dataDir: string): Promise<Connection> {
  refuseIfLeftBehind(dataDir);
  const { startEmbeddedPostgres } = await import("../embedded/postgres.ts");
  const embedded = await startEmbeddedPostgres(dataDir, options);
  return { pool: embedded.sql, close: () => embedded.close() };
}

async function connect(url: Secret): Promise<Connection> {
  if (!/^postgres(ql)?:\/\//.test(url.reveal())) {
    throw new Error("The database URL must look like postgres://USER:PASSWORD@HOST:PORT/DATABASE.");
  }
  let pool: postgres.Sql;
  try {
    // A raw `#`, `/` or `?` in the password would end the host early, and the driver would connect somewhere else.
    if (/#|^\w+:\/\/[^@]*[/?][^=]*@/.test(url.reveal())) throw new TypeError("Invalid URL");
    pool = postgres(url.reveal(), {
      ...options,
      connect_timeout: 10,
      queue_timeout: 30,
      // A frozen replica must not keep an org, or the revision row, locked.
      connection: { application_name: "teamgate", idle_in_transaction_session_timeout: 30_000 },
    });
  } catch {
    // The parser's error would quote the URL, password and all.
    throw new Error("The database URL is malformed. Percent-encode any special characters in its password.");
  }
  try {
    await pool`select 1`;
  } catch (error) {
    await pool.end({ timeout: 0 });
    const { message, code } = error as NodeJS.ErrnoException;
    throw new Error(`Cannot connect to Postgres: ${message || code}. Check the database URL, and that it is running.`);
  }
  return { pool, close: () => pool.end({ timeout: 5 }) };
}
