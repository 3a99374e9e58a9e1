import { create, type DescMessage, type MessageInitShape, type MessageShape } from "@bufbuild/protobuf";
import { type ErrorReason, reasonOf } from "@teamgate/api";
import { describePath, type OrgFile, type Path } from "@teamgate/org-file";
import type { Rpc } from "../../kernel/declare.ts";
import { publicError } from "../../kernel/failures.ts";
import { validateRequest } from "../../kernel/request.ts";
import type { WriteTransaction } from "../../kernel/transaction.ts";
import { interruptionOf } from "../../platform/database/database.ts";
import type { Scope } from "../../store/scopes/scope.ts";
import { type OrgFileDeps, PassLimits } from "./limits.ts";
import { problem } from "./problems.ts";
import { isOwnMember } from "./specs.ts";
import type { Stored } from "./stored.ts";

/** An RPC that writes, with the schema of its request. */
export type Step<Input extends DescMessage, Out> = readonly [{ input: Input }, Rpc<MessageShape<Input>, Out>];

export interface Proposal {
  readonly file: OrgFile;
  readonly prune: boolean;
  readonly rotate: readonly string[];
}

type Kind = "unit" | "server" | "agent";

/** A statement cannot be interrupted on the embedded database, so none should take long. */
const batchSize = 250;

/** One pass of a file over an org. Every change goes through `perform`, and so through its own RPC's checks. */
export class Draft {
  readonly deps: OrgFileDeps;
  readonly tx: WriteTransaction;
  readonly file: OrgFile;
  readonly prune: boolean;
  readonly limits: PassLimits;
  /** The org as it was before the pass. */
  readonly stored: Stored;
  /** The ids of units, servers and agents, by their current path or name. */
  readonly ids: Readonly<Record<Kind, Map<string, string>>>;
  /** The ids of the stored things, in the file's sections, that no entry has matched so far. */
  readonly unlisted: Set<string>;
  /** The servers whose secrets and catalogs a new address has cost, with the tools that they had. */
  readonly reset = new Map<string, readonly string[]>();
  readonly warnings: { path: string[]; message: string }[] = [];
  /** What widens access, though only the file shows it. */
  readonly loosenings: string[] = [];
  /** A personal agent's member. */
  readonly #owners: ReadonlyMap<string, string | null>;

  constructor(deps: OrgFileDeps, tx: WriteTransaction, stored: Stored, { file, prune }: Proposal, givesWay: boolean) {
    this.deps = deps;
    this.limits = new PassLimits(deps, tx, givesWay);
    this.tx = tx;
    this.file = file;
    this.prune = prune;
    this.stored = stored;
    this.ids = {
      unit: new Map(stored.units.map(({ id, path }) => [path, id])),
      server: new Map(stored.servers.map(({ id, name }) => [name, id])),
      agent: new Map(stored.agents.map(({ id, name }) => [name, id])),
    };
    this.#owners = new Map(stored.agents.map(({ id, memberId }) => [id, memberId]));
    const prunable = [
      file.units && stored.units,
      file.servers && [...stored.servers, ...stored.bindings],
      file.agents && stored.agents.filter(({ personal }) => !personal),
      stored.credentials.filter(({ agentId }) => (agentId ? file.agents : file.servers)),
      file.rules && stored.rules,
      file.budgets && stored.budgets,
      file.overrides && stored.overrides,
      file.detectors && stored.detectors,
      file.inspections && stored.inspections,
      file.recordings && stored.recordings,
      file.groups && stored.groups,
      file.members && stored.members.filter(isOwnMember),
      file.provider_groups && stored.mappings,
    ];
    this.unlisted = new Set(prunable.flatMap((rows) => rows?.map(({ id }) => id) ?? []));
  }

  get changedAnything(): boolean {
    return this.limits.writes > 0;
  }

  warn(at: Path, messages: readonly string[] = []): void {
    for (const it of messages) this.warnings.push({ path: at.map(String), message: `${describePath(at)}: ${it}` });
  }

  /** Notes that an entry of the file matches a stored thing, so that it is not pruned. */
  claim<Row extends { id: string } | undefined>(row: Row): Row {
    if (row) this.unlisted.delete(row.id);
    return row;
  }

  /** The thing that a value of the file refers to. Its own section must have been passed. */
  idOf(kind: Kind, name: string, at: Path): string {
    const id = this.ids[kind].get(name);
    if (id === undefined) {
      const hint = kind === "unit" ? "Give its whole path, such as eng/platform" : "Check the spelling";
      throw problem(at, `Neither the file nor the org, as far as you may read it, has this ${kind}. ${hint}.`);
    }
    if (this.prune && this.unlisted.has(this.#owners.get(id) ?? id)) {
      throw problem(at, `The file does not list this ${kind}, so pruning would delete it. List it, or remove this.`);
    }
    return id;
  }

  idsOf(kind: Kind, names: readonly string[], at: Path): string[] {
    const seen = new Set<string>();
    return names.map((name, index) => {
      if (seen.has(name)) throw problem([...at, index], `This ${kind} is already in the list.`);
      seen.add(name);
      return this.idOf(kind, name, [...at, index]);
    });
  }

  scopeOf({ unit, agent }: { unit?: string; agent?: string }, at: Path): Scope {
    return {
      unitId: unit === undefined ? null : this.idOf("unit", unit, [...at, "unit"]),
      agentId: agent === undefined ? null : this.idOf("agent", agent, [...at, "agent"]),
    };
  }

  /** Runs work whose refusals are about a place in the file. */
  async about<T>(at: Path, work: () => T | Promise<T>, lead = ""): Promise<T> {
    try {
      return await work();
    } catch (cause) {
      interruptionOf(this.tx.sql).throwIfAborted();
      const error = publicError(cause, "an org file", this.deps.logger);
      const reason = reasonOf(error) as ErrorReason;
      if (reason === "internal" || reason === "unavailable") throw error;
      const hint = reason === "self_approval" ? " Until then, leave its status out of the file." : "";
      throw problem(at, lead + error.rawMessage + hint, reason);
    }
  }

  async perform<Input extends DescMessage, Out>(
    at: Path,
    [{ input }, rpc]: Step<Input, Out>,
    fields: MessageInitShape<Input>,
    lead = "",
  ): Promise<Out> {
    await this.limits.countWrite();
    const step = rpc.audience === "member" && rpc.step;
    if (!step) throw new Error(`${input.name} is not the request of a write`);
    const request = create(input, fields);
    const work = (): Promise<Out> => {
      validateRequest(input, request);
      return step(this.tx, request);
    };
    return this.about(at, work, lead);
  }

  /** Like `perform`, for a write that takes many requests at once. It must record nothing if it throws. */
  async performAll<Input extends DescMessage, Out>(
    input: Input,
    entries: readonly { readonly at: Path; readonly fields: MessageInitShape<Input> }[],
    write: (tx: WriteTransaction, requests: MessageShape<Input>[]) => Promise<Out[]>,
  ): Promise<Out[]> {
    const { sql } = this.tx;
    const results: Out[] = [];
    for (let start = 0; start < entries.length; start += batchSize) {
      const batch = entries
        .slice(start, start + batchSize)
        .map(({ at, fields }) => ({ at, request: create(input, fields) }));
      for (const { at, request } of batch) {
        await this.limits.countWrite();
        await this.about(at, () => validateRequest(input, request));
      }
      await sql`savepoint batch`;
      try {
        results.push(
          ...(await write(
            this.tx,
            batch.map(({ request }) => request),
          )),
        );
      } catch {
        // One at a time, the refusal names its place in the file.
        await sql`rollback to savepoint batch`;
        for (const { at, request } of batch) results.push(...(await this.about(at, () => write(this.tx, [request]))));
      }
      await sql`release savepoint batch`;
    }
    return results;
  }
}

export function requestScope({ unitId, agentId }: Scope): { case: "unitId" | "agentId"; value: string } | undefined {
  if (unitId) return { case: "unitId", value: unitId };
  return agentId ? { case: "agentId", value: agentId } : undefined;
}

/** The id of what a write has just made. */
export function idOfNew(made: { id?: string } | undefined): string {
  if (!made?.id) throw new Error("a write did not return what it made");
  return made.id;
}
