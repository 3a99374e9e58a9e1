// Gathers the parts of views that a reply must hold: each once, and none that the edge has.

import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ResolveViewsResponseSchema } from "@teamgate/api";
import type { Columns } from "../../platform/database/columns.ts";
import { forEachId, type Sql } from "../../platform/database/database.ts";
import type { Opener, Vault } from "../../platform/vault/vault.ts";
import type { CompiledServer, SharedView } from "./compiled-route.ts";
import { detectorsOf } from "./detectors.ts";
import { type Member, withSecrets } from "./member.ts";
import type { Surface } from "./surface.ts";

type Reply = Required<MessageInitShape<typeof ResolveViewsResponseSchema>>;
export type PartMessages = Pick<Reply, "sharedViews" | "members" | "surfaces" | "detectors">;

export class UnreadableCredentials extends Error {
  readonly failures: readonly { err: unknown; server: string; credentialId: string }[];

  constructor(failures: UnreadableCredentials["failures"]) {
    super("Some credentials cannot be opened.");
    this.failures = failures;
  }
}

const noOpener: Opener = () => Promise.reject(new Error("No secret was expected."));

export class Parts {
  readonly #known: ReadonlySet<string>;
  /** With the positions of the members that no caller has needed so far. */
  readonly #views = new Map<string, { view: SharedView; unsent: Set<number> }>();
  readonly #members = new Map<string, Member>();
  readonly #surfaces = new Map<string, Surface>();

  constructor(known: ReadonlySet<string>) {
    this.#known = known;
  }

  /** Adds what one caller's view takes. A shared member that it does not use stays out, and with that its secret. */
  add(view: SharedView, own: ReadonlyMap<number, CompiledServer>): void {
    const unsent = this.#known.has(view.digest) ? new Set<number>() : this.#unsentOf(view);
    for (const position of unsent) {
      const { member } = view.servers[position] as CompiledServer;
      const used = own.get(position)?.member ?? member;
      if (member.presented && used.message.digest !== member.message.digest) continue;
      this.#add(this.#members, member);
      unsent.delete(position);
    }
    for (const [position, { member, surface }] of own) {
      const shared = view.servers[position];
      if (member.message.digest !== shared?.member.message.digest) this.#add(this.#members, member);
      if (surface.message.digest !== shared?.surface.message.digest) this.#add(this.#surfaces, surface);
    }
  }

  #unsentOf(view: SharedView): Set<number> {
    let added = this.#views.get(view.digest);
    if (!added) {
      added = { view, unsent: new Set(view.servers.keys()) };
      this.#views.set(view.digest, added);
      for (const { surface } of view.servers) this.#add(this.#surfaces, surface);
    }
    return added.unsent;
  }

  #add<Part extends Member | Surface>(parts: Map<string, Part>, part: Part): void {
    if (!this.#known.has(part.message.digest)) parts.set(part.message.digest, part);
  }

  /** Reads and opens the members' secrets, which are kept nowhere. Throws `UnreadableCredentials`. */
  async messages(
    sql: Sql,
    vault: Vault,
    digestKey: () => Uint8Array,
    ticketKey: () => Uint8Array,
  ): Promise<PartMessages> {
    const members = [...this.#members.values()];
    const ids = members.flatMap(({ presented }) => presented?.credential?.id ?? []);
    const select = sql`select id, ciphertext from credentials where id = each.id`;
    const [open, rows] =
      ids.length === 0
        ? [noOpener, []]
        : await Promise.all([
            vault.opener(sql),
            sql<Columns<"credentials", "id" | "ciphertext">[]>`${forEachId(sql, ids, select)}`,
          ]);
    const ciphertexts = new Map(rows.map(({ id, ciphertext }) => [id, ciphertext]));
    const failures: UnreadableCredentials["failures"][number][] = [];
    const opening = members.map((member) => {
      const credentialId = member.presented?.credential?.id;
      return withSecrets(member, open, ticketKey, ciphertexts.get(credentialId ?? "")).catch((err: unknown) => {
        if (!credentialId) throw err;
        failures.push({ err, server: member.message.serverName ?? "", credentialId });
        return {};
      });
    });
    const opened = await Promise.all(opening);
    if (failures.length > 0) throw new UnreadableCredentials(failures);
    const key = this.#views.size > 0 ? digestKey() : undefined;
    return {
      members: opened,
      detectors: await detectorsOf(sql, vault, members),
      surfaces: Array.from(this.#surfaces.values(), ({ message }) => message),
      sharedViews: Array.from(this.#views.values(), ({ view: { digest, servers, auditArguments } }) => ({
        digest,
        memberDigests: servers.map(({ member }) => member.message.digest),
        surfaceDigests: servers.map(({ surface }) => surface.message.digest),
        auditArguments,
        digestKey: key,
      })),
    } as PartMessages;
  }
}
