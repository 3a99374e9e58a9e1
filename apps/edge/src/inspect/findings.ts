import type { Direction } from "@teamgate/access";
import type { CallDetails, Digester, RecordedFinding } from "@teamgate/audit";

const maxFindings = 20;

/** What inspections have found in one call, for its record. It keeps a digest of each value, and never the value. */
export class Findings {
  readonly #digest: Digester;
  readonly #kept = new Map<string, RecordedFinding>();
  readonly #sorts = new Set<string>();
  #leftOut = 0;
  readonly #cleared: Partial<Record<Direction, boolean>> = {};

  constructor(digest: Digester) {
    this.#digest = digest;
  }

  add(finding: Omit<RecordedFinding, "digest">, value: string | undefined): void {
    const sort = `${finding.detector} ${finding.direction}`;
    // A flood of one sort must not hide another from a search.
    if (this.#kept.size >= maxFindings && this.#sorts.has(sort)) {
      this.#leftOut++;
      return;
    }
    const digest = value === undefined ? "" : this.#digest(JSON.stringify(value));
    this.#sorts.add(sort);
    // A call's arguments are inspected again in each of its rounds.
    this.#kept.set(`${sort} ${finding.place} ${digest}`, { ...finding, digest });
  }

  /** Takes whether outside inspectors left nothing in a message that they object to. */
  addClearance(direction: Direction, isClear: boolean): void {
    this.#cleared[direction] = isClear && this.#cleared[direction] !== false;
  }

  /** Whether outside inspectors were asked, and cleared every message. They do not say where a value is. */
  isCleared(direction: Direction): boolean {
    return this.#cleared[direction] === true;
  }

  get details(): CallDetails | undefined {
    if (this.#kept.size === 0) return undefined;
    return { findings: [...this.#kept.values()], findingsLeftOut: this.#leftOut || undefined };
  }
}
