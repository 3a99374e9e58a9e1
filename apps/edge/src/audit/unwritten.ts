const usualBytes = 128 * 1024;
/** The most that UTF-8 takes for one UTF-16 code unit. */
const maxBytesForUnit = 3;

/** Lines that wait for one write to a file. They gather as bytes in a buffer that is used again, and leave no garbage. */
export class Unwritten {
  size = 0;
  #buffer = Buffer.allocUnsafeSlow(usualBytes);

  /** Valid until the next `add`. */
  get bytes(): Buffer {
    return this.#buffer.subarray(0, this.size);
  }

  add(text: string): void {
    const needed = this.size + text.length * maxBytesForUnit;
    if (needed > this.#buffer.length) this.#buffer = Buffer.concat([this.bytes], 2 * needed);
    this.size += this.#buffer.write(text, this.size);
  }

  clear(): void {
    this.size = 0;
    if (this.#buffer.length > usualBytes) this.#buffer = Buffer.allocUnsafeSlow(usualBytes);
  }
}
