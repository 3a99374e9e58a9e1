import type { Link, Statement } from "@teamgate/audit";
import type { Logger } from "pino";
import { withChain } from "../../kernel/audit-chain.ts";
import type { AuditSigner } from "../../kernel/audit-signer.ts";
import type { Columns } from "../../platform/database/columns.ts";
import type { Database, Sql } from "../../platform/database/database.ts";

/** What signing and trimming the audit log needs. */
export interface AuditUpkeepDeps {
  readonly database: Database;
  readonly auditSigner: AuditSigner;
  readonly logger: Logger;
  readonly stopping: AbortSignal;
}

type Kind = "checkpoint" | "retention";

export async function newestStatement(sql: Sql, kind: Kind): Promise<{ sequence: number; line: string } | undefined> {
  const [row] = await sql<Columns<"audit_checkpoints", "sequence" | "line">[]>`
    select sequence, line from audit_checkpoints where kind = ${kind} order by sequence desc limit 1`;
  return row && { sequence: Number(row.sequence), line: row.line };
}

/** The chain link that a stored checkpoint states. Its signature is not checked. */
export function statedLink(line: string): Link {
  const { sequence, hash }: Link = JSON.parse(line);
  return { sequence, hash };
}

export async function storeStatement(sql: Sql, auditSigner: AuditSigner, statement: Statement): Promise<string> {
  const line = auditSigner.sign(statement);
  await sql`insert into audit_checkpoints ${sql({ kind: statement.kind, sequence: statement.sequence, line })}`;
  return line;
}

/** Signs the head of an org's chain, if it has moved. The log gets a copy, out of the database's reach. */
export async function checkpoint({ database, auditSigner, logger }: AuditUpkeepDeps, orgId: string): Promise<void> {
  const line = await withChain(database, orgId, async (sql, head) => {
    if (head.sequence <= ((await newestStatement(sql, "checkpoint"))?.sequence ?? 0)) return undefined;
    const { sequence, hash, now } = head;
    return storeStatement(sql, auditSigner, { kind: "checkpoint", orgId, at: now.toISOString(), sequence, hash });
  });
  if (line) logger.info({ checkpoint: line }, "signed an audit checkpoint");
}
