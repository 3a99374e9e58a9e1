import { stringify } from "csv-stringify/sync";
import { printableLine } from "./printable.ts";

type Rows = readonly (readonly string[])[];

// One huge cell must not pad every other row to its width.
const widestPadding = 64;

export function alignedTable(rows: Rows): string {
  const cells = rows.map((row) => row.map((cell) => printableLine(cell) || "-"));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((width, row) => Math.max(width, Math.min(row[column]?.length ?? 0, widestPadding)), 0),
  );
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  return cells.map((row) => `${line(row).trimEnd()}\n`).join("");
}

// A spreadsheet may trim a cell before it looks for a formula, and in many locales starts a new cell at `;`.
const formulaStart = /(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g;

export function csvTable(rows: Rows): string {
  return stringify(rows.map((row) => row.map((cell) => printableLine(cell).replace(formulaStart, "$1'"))));
}
