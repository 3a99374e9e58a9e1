/** Padded as Biome formats it, or a page could not pass both its check and its test. */
export function table(header: string[], rows: string[][]): string {
  if (rows.length === 0) return "";
  const [head, ...body] = [header, ...rows].map((cells) => cells.map((cell) => cell.replaceAll("|", "\\|")));
  const widths = head.map((cell, column) => Math.max(3, cell.length, ...body.map((cells) => cells[column].length)));
  const line = (cells: string[]) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`;
  return [head, widths.map((width) => "-".repeat(width)), ...body].map(line).join("\n");
}

/** The page's written part, and then the blocks. */
export function withGenerated(page: string, source: string, blocks: string[]): string {
  const marker = `<!-- The rest is generated from ${source}: ./dev test tests/cli/docs --update -->`;
  return `${[page.split(marker)[0]?.trimEnd(), marker, ...blocks].filter(Boolean).join("\n\n")}\n`;
}
