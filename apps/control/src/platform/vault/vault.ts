import { refusal } from "@teamgate/api";
import type { Secret } from "@teamgate/secret";
import type { Columns } from "../database/columns.ts";
import { only, type Sql } from "../database/database.ts";
import { type EncryptionContext, keyVersionOf, openEnvelope, sealEnvelope } from "./envelope.ts";
import type { Keyring } from "./keyring.ts";

export interface Sealed {
  readonly keyVersion: number;
  readonly ciphertext: Buffer;
}

export type RootKeyRow = Columns<"root_keys">;

export class UnreadableSecretError extends Error {}

/** Seals and opens secrets with the root keys that the database names and the keyring holds. */
export class Vault {
  readonly keyring: Keyring;

  constructor(keyring: Keyring) {
    this.keyring = keyring;
  }

  /**
   * Seals a secret under the active root key. That key is read each time, under the org's lock, so that a rotation
   * cannot miss the secret.
   */
  async seal(sql: Sql, context: EncryptionContext, secret: Secret): Promise<Sealed> {
    return (await this.sealer(sql))(context, secret);
  }

  /** Returns a function that seals any number of secrets in this transaction without another query. */
  async sealer(sql: Sql): Promise<(context: EncryptionContext, secret: Secret) => Sealed> {
    const { version, fingerprint } = only(await sql<RootKeyRow[]>`select * from root_keys where state = 'active'`);
    const rootKey = await this.keyring.key(fingerprint);
    return (context, secret) => ({ keyVersion: version, ciphertext: sealEnvelope(rootKey, version, context, secret) });
  }

  /** Returns a function that opens any number of secrets without another query. */
  async opener(sql: Sql): Promise<Opener> {
    const keys = await sql<RootKeyRow[]>`select * from root_keys`;
    return async (context, ciphertext) => {
      try {
        const version = keyVersionOf(ciphertext);
        const { fingerprint } = only(keys.filter((key) => key.version === version));
        return openEnvelope(await this.keyring.key(fingerprint), context, ciphertext);
      } catch (cause) {
        throw new UnreadableSecretError(
          "The stored secret cannot be decrypted: its row was altered, or its root key is missing. Set the credential again.",
          { cause },
        );
      }
    };
  }

  /** Refuses to run on a database whose secrets this process could not open. */
  async checkKeys(sql: Sql): Promise<void> {
    const { file, fingerprints } = this.keyring;
    const [missing] = await sql<RootKeyRow[]>`
      select * from root_keys where state <> 'retired' and fingerprint <> all(${[...fingerprints]}::text[])`;
    if (!missing) return;
    const problem =
      fingerprints.length === 0
        ? `The root key is missing: there is none in ${file}, and TEAMGATE_ROOT_KEY is not set.`
        : `The root key is wrong: no key in ${file} or TEAMGATE_ROOT_KEY belongs to this database.`;
    throw new Error(
      `${problem} This database's secrets are sealed under the key with fingerprint ${missing.fingerprint}, and a new key cannot open them. Restore that key, and give it with --root-key-file or TEAMGATE_ROOT_KEY. If no copy is left, start anew with another --data-dir and an empty database.`,
    );
  }
}

export type Opener = (context: EncryptionContext, ciphertext: Buffer) => Promise<Secret>;

/** Makes a root key the one that seals new secrets. If it is active already, a rotation is being resumed. */
export async function activateRootKey(sql: Sql, fingerprint: string): Promise<RootKeyRow> {
  const [known] = await sql<RootKeyRow[]>`select * from root_keys where fingerprint = ${fingerprint}`;
  if (known?.state === "active") return known;
  if (known) throw refusal("root_key_reused", `That key was root key version ${known.version}. Make a new one.`);
  await sql`update root_keys set state = 'retiring' where state = 'active'`;
  return only(
    await sql<RootKeyRow[]>`
      insert into root_keys (version, fingerprint, state)
      select coalesce(max(version), 0) + 1, ${fingerprint}, 'active' from root_keys returning *`,
  );
}
