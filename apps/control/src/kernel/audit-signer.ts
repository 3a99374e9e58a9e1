import {
  createHmac,
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  type KeyObject,
  randomBytes,
} from "node:crypto";
import { type Statement, signStatement } from "@teamgate/audit";
import { Secret } from "@teamgate/secret";
import type { Database, Sql } from "../platform/database/database.ts";
import { lockStartUp } from "../platform/database/migrate.ts";
import { openInstanceSecret, storeInstanceSecret } from "../platform/vault/instance-secrets.ts";
import type { Vault } from "../platform/vault/vault.ts";

async function ownSecret(sql: Sql, vault: Vault, name: string, make: () => string): Promise<Secret> {
  const known = await sql`select from instance_secrets where name = ${name}`;
  if (known.length === 0) await storeInstanceSecret(sql, vault, name, new Secret(make()));
  return openInstanceSecret(sql, vault, name);
}

/** Holds the audit trail's keys. They are made once and never replaced, so that old exports stay verifiable. */
export class AuditSigner {
  readonly publicKey: KeyObject;
  /** The orgs whose chains this replica has added to since it last signed them. */
  readonly unsigned = new Set<string>();
  readonly #privateKey: KeyObject;
  readonly #digestRoot: Secret;

  private constructor(privateKey: Secret, digestRoot: Secret) {
    this.#privateKey = createPrivateKey(privateKey.reveal());
    this.publicKey = createPublicKey(this.#privateKey);
    this.#digestRoot = digestRoot;
  }

  static open(database: Database, vault: Vault): Promise<AuditSigner> {
    return database.writeInstance(async (sql) => {
      await lockStartUp(sql);
      const privateKey = await ownSecret(sql, vault, "audit_signing_key", () =>
        generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
      );
      const digestRoot = await ownSecret(sql, vault, "audit_digest_key", () => randomBytes(32).toString("base64"));
      return new AuditSigner(privateKey, digestRoot);
    });
  }

  /** Notes that the org's chain has grown, so that a checkpoint is signed soon. */
  notice(orgId: string): void {
    this.unsigned.add(orgId);
  }

  sign(statement: Statement): string {
    return signStatement(this.#privateKey, statement);
  }

  digestKey(orgId: string): Uint8Array {
    return createHmac("sha256", this.#digestRoot.reveal()).update(orgId).digest();
  }

  /** The key of bridges' tickets. Unlike an org's digest key, it never goes to an edge. */
  ticketKey(): Uint8Array {
    return createHmac("sha256", this.#digestRoot.reveal()).update("bridge tickets").digest();
  }
}
