import { createRegistry, type JsonObject, type Message, toJson } from "@bufbuild/protobuf";
import { services } from "@teamgate/api";
import type { Io } from "./io.ts";
import { printableLine, printableText } from "./printable.ts";
import { alignedTable, csvTable } from "./tables.ts";

export type Format = "table" | "json" | "csv";
type Cell = string | number | bigint | boolean | undefined | readonly string[];
export type Columns<Row> = Readonly<Record<string, (row: Row) => Cell | Promise<Cell>>>;

const registry = createRegistry(...Object.values(services).flatMap(({ file }) => [file, ...file.dependencies]));

/** Everything that a command prints. Results go to stdout and advice to stderr, and neither can drive the terminal. */
export class Output {
  readonly format: Format;
  readonly #io: Io;

  constructor(io: Io, format: Format) {
    this.#io = io;
    this.format = format;
  }

  line(text: string): void {
    this.#io.stdout.write(`${printableLine(text)}\n`);
  }

  text(text: string): void {
    this.#io.stdout.write(`${printableText(text)}\n`);
  }

  note(text: string): void {
    this.#io.stderr.write(`${printableLine(text)}\n`);
  }

  /** Writes text that is already printable. It waits for a slow reader, and returns false once the reader has left. */
  write(text: string): Promise<boolean> {
    return new Promise((resolve) => this.#io.stdout.write(text, (error) => resolve(!error)));
  }

  json(value: unknown): void {
    this.text(JSON.stringify(value, undefined, 2));
  }

  reply(reply: Message): void {
    this.json(apiJson(reply));
  }

  /** Prints the API's reply if JSON was asked for, or else a sentence. */
  done(reply: Message, sentence: string): void {
    if (this.format === "json") this.reply(reply);
    else this.line(sentence);
  }

  /** Prints the API's reply if JSON was asked for, or else a line for each field of `row`. */
  async item<Row>(reply: Message, row: Row | undefined, fields: Columns<Row>): Promise<void> {
    if (this.format === "json") return this.reply(reply);
    const cells = await cellsOf(present(row), fields);
    this.#io.stdout.write(alignedTable(Object.keys(fields).map((label, index) => [label, cells[index] ?? ""])));
  }

  async list<Row extends Message>(rows: readonly Row[], columns: Columns<Row>, ifEmpty = "None."): Promise<void> {
    if (this.format === "json") this.json(rows.map(apiJson));
    else await this.table(rows, columns, ifEmpty);
  }

  async table<Row>(rows: readonly Row[], columns: Columns<Row>, ifEmpty: string): Promise<void> {
    const labels = Object.keys(columns);
    const body: string[][] = [];
    for (const row of rows) body.push(await cellsOf(row, columns));
    if (this.format === "csv") this.#io.stdout.write(csvTable([labels, ...body]));
    else if (rows.length === 0) this.note(ifEmpty);
    else this.#io.stdout.write(alignedTable([labels.map((label) => label.toUpperCase()), ...body]));
  }
}

/** Unwraps a field that every reply has, although the schema cannot require it. */
export function present<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Error("The control plane's reply is incomplete. Check that its version matches.");
  return value;
}

/** A message spelt as the API spells it, with empty fields included so that scripts find every key. */
export function apiJson(message: Message): JsonObject {
  return toJson(present(registry.getMessage(message.$typeName)), message, { alwaysEmitImplicit: true }) as JsonObject;
}

export async function cellsOf<Row>(row: Row, columns: Columns<Row>): Promise<string[]> {
  const cells = await Promise.all(Object.values(columns).map((column) => column(row)));
  return cells.map((cell) => {
    if (typeof cell === "boolean") return cell ? "yes" : "no";
    return typeof cell === "object" ? cell.join(", ") : String(cell ?? "");
  });
}
