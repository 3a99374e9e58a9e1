export function count(amount: number | bigint, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${Number(amount) === 1 ? "" : "s"}`;
}

export function duration(ms: number): string {
  return ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** Turns a code such as `denied_by_policy` into words. */
export function sentence(code: string): string {
  return code.charAt(0).toUpperCase() + code.slice(1).replaceAll("_", " ");
}

/** Characters that hide text or reorder it are spelled out, so that a reader sees all that a model would. */
export function visible(text: string): string {
  return text.replace(
    /(?!\n|\t|\ufe0f)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

export function includesText(text: string, search: string): boolean {
  return text.toLowerCase().includes(search.trim().toLowerCase());
}
