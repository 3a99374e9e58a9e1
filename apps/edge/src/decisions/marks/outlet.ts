import type { Access } from "../../views/gate.ts";
import type { Marker, Read } from "./marker.ts";

interface Reader {
  /** Something waits for its marks, so the sender should be slowed down. */
  onWait?(): void;
  onDrained?(): void;
  /** A mark could not be stored, or passing on threw. Nothing more is passed on. */
  onError(error: unknown): void;
}

/** The way to a watched agent, for one call or stream. It passes things on in order, each under its marks. */
export class Outlet {
  /** How many things wait. */
  waiting = 0;
  readonly #marker: Pick<Marker, "take" | "store">;
  readonly #reader: Reader;
  #backlog: Promise<void> = Promise.resolve();
  #closed = false;

  constructor(marker: Pick<Marker, "take" | "store">, reader: Reader) {
    this.#marker = marker;
    this.#reader = reader;
  }

  pass(access: Access, read: Read, passOn: () => void): void {
    if (this.#closed) return;
    if (this.waiting === 0 && this.#marker.take(access, read)) {
      passOn();
      return;
    }
    this.waiting++;
    this.#reader.onWait?.();
    this.#backlog = this.#backlog
      .then(() => (this.#closed ? undefined : this.#marker.store(access, read, () => this.#closed || passOn())))
      .catch((error: unknown) => {
        this.#closed = true;
        this.#reader.onError(error);
      })
      .then(() => {
        if (--this.waiting === 0 && !this.#closed) this.#reader.onDrained?.();
      });
  }

  /** Drops what waits. */
  close(): void {
    this.#closed = true;
  }
}
