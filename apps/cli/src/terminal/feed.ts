import type { Message } from "@bufbuild/protobuf";
import { apiJson, type Columns, cellsOf, type Output } from "./output.ts";
import { printableLine } from "./printable.ts";
import { alignedTable, csvTable } from "./tables.ts";

/** Prints a list as it arrives, for lists too long to hold. One that is `endless` is JSON Lines, not an array. */
export class Feed<Row extends Message> {
  printed = 0;
  readonly #out: Output;
  readonly #columns: Columns<Row>;
  readonly #array: boolean;

  constructor(out: Output, columns: Columns<Row>, endless: boolean) {
    this.#out = out;
    this.#columns = columns;
    this.#array = out.format === "json" && !endless;
  }

  /** Returns whether anyone is still reading. */
  async add(rows: readonly Row[]): Promise<boolean> {
    if (rows.length === 0) return true;
    const text = this.#out.format === "json" ? this.#json(rows) : await this.#table(rows);
    this.printed += rows.length;
    return this.#out.write(text);
  }

  async end(): Promise<void> {
    if (this.#array) await this.#out.write(this.printed === 0 ? "[]\n" : "\n]\n");
    else if (this.printed === 0) await this.#out.table([], this.#columns, "None.");
  }

  #json(rows: readonly Row[]): string {
    const lines = rows.map((row) => printableLine(JSON.stringify(apiJson(row))));
    return this.#array ? `${this.printed === 0 ? "[" : ","}\n${lines.join(",\n")}` : `${lines.join("\n")}\n`;
  }

  async #table(rows: readonly Row[]): Promise<string> {
    const labels = Object.keys(this.#columns);
    const body = await Promise.all(rows.map((row) => cellsOf(row, this.#columns)));
    const text =
      this.#out.format === "csv"
        ? csvTable([labels, ...body])
        : alignedTable([labels.map((label) => label.toUpperCase()), ...body]);
    return this.printed === 0 ? text : text.slice(text.indexOf("\n") + 1);
  }
}
