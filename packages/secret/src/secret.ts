import { inspect } from "node:util";

const redacted = "[redacted]";

/** Holds a value so that logging, serialising, cloning or interpolating it shows nothing. */
export class Secret<Value = string> {
  readonly #value: Value;

  constructor(value: Value) {
    this.#value = value;
  }

  /** Call this only at the place where the value is used. */
  reveal(): Value {
    return this.#value;
  }

  toString(): string {
    return redacted;
  }

  toJSON(): string {
    return redacted;
  }

  [inspect.custom](): string {
    return redacted;
  }
}
