/** Text from elsewhere as one short line that is safe to print. */
export function printable(text: string, maxLength = 200): string {
  const line = text
    .slice(0, maxLength)
    .toWellFormed()
    .replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]+/gu, " ");
  return text.length > maxLength ? `${line}…` : line;
}
