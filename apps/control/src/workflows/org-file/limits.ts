import { refusal } from "@teamgate/api";
import type { Logger } from "pino";
import type { ControlSettings } from "../../kernel/settings.ts";
import type { Transaction } from "../../kernel/transaction.ts";
import type { Database } from "../../platform/database/database.ts";

/** What a pass of a file needs besides its transaction. */
export interface OrgFileDeps {
  readonly database: Database;
  readonly settings: ControlSettings;
  readonly logger: Logger;
  readonly stopping: AbortSignal;
}

/** Whether the caller's pass fails when it keeps other writes waiting. Only an admin may do that for long. */
export function mustGiveWay({ caller }: Transaction): boolean {
  return caller.orgRole !== "admin";
}

/** Bounds the time and the writes of one pass of a file. */
export class PassLimits {
  readonly #deps: OrgFileDeps;
  readonly #tx: Transaction;
  readonly #givesWay: boolean;
  readonly #startedAt = performance.now();
  #lookedAt = -Infinity;
  writes = 0;

  constructor(deps: OrgFileDeps, tx: Transaction, givesWay: boolean) {
    this.#deps = deps;
    this.#tx = tx;
    this.#givesWay = givesWay;
  }

  async countWrite(): Promise<void> {
    await this.checkTime();
    const { maxFileWrites } = this.#deps.settings;
    if (++this.writes > maxFileWrites) {
      throw refusal(
        "too_many_changes",
        `The file takes more than ${maxFileWrites} writes, during which the org's other writes would wait. Apply it in parts, or raise --max-file-writes.`,
      );
    }
  }

  /** The org's writes wait for a pass. On the embedded database so does all else, the edges' leases included. */
  async checkTime(): Promise<void> {
    const { database, settings } = this.#deps;
    if (this.#givesWay && !database.hasOneConnection) await this.#giveWay(settings.maxFileWaitMs);
    const [allowedMs, flag] =
      database.hasOneConnection && settings.leaseMs / 4 < settings.maxFileMs
        ? [settings.leaseMs / 4, "use Postgres"]
        : [settings.maxFileMs, "raise --max-file-ms"];
    if (performance.now() - this.#startedAt <= allowedMs) return;
    throw refusal(
      "too_many_changes",
      `The file's changes and assertions take longer than ${allowedMs} ms, and other work waits for them. Nothing was changed. Apply it in parts, or ${flag}.`,
    );
  }

  async #giveWay(waitMs: number): Promise<void> {
    if (performance.now() - this.#lookedAt < waitMs / 10) return;
    this.#lookedAt = performance.now();
    if (!(await this.#deps.database.keepsWaiting(this.#tx.sql, this.#tx.orgId, waitMs))) return;
    throw refusal(
      "too_many_changes",
      `Another write has waited ${waitMs} ms for this file, and only an admin's goes on then. Nothing was changed. Try again, take it in parts, or raise --max-file-wait-ms.`,
    );
  }
}
