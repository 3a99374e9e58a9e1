/** An amount with its noun, as in "1 tool" and "5,000 tools". */
export function count(amount: number | bigint, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${Number(amount) === 1 ? "" : "s"}`;
}
