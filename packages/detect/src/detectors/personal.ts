import { type Detector, detectorOf, notAfter } from "../detector.ts";

/** Nine bare digits could be anything, so they count only after a word that names them. Some groups are never issued. */
const ssn = (gap: string): string => String.raw`(?!000|666|9)\d{3}${gap}(?!00)\d\d${gap}(?!0000)\d{4}`;
const named = String.raw`(?<=(?:ssn|social[ _]?security(?:[ _]?(?:number|no))?)[\s\0"'\\:=#.]{1,8}.{9})`;

export const usSsns = detectorOf(
  "us_ssns",
  "US Social Security number",
  new RegExp(
    String.raw`(?=\d{3})${notAfter(String.raw`\w-`)}(?:${ssn("-")}|(?<!\d[ .])${ssn(" ")}(?! \d)|${ssn("")}${named})(?!\w|-\w|\.\d)`,
    "gi",
  ),
);

// Letters of two bytes, which are those of the Latin, Greek and Cyrillic scripts, may be a part of an address.
const letter = String.raw`[\xc3-\xd3][\x80-\xbf]`;
const label = `(?:[A-Za-z0-9-]|${letter}){1,63}`;
const fileEnding = "(?:png|jpe?g|gif|svg|webp|[cm]?js|tsx?|css|json|tgz|patch|service)(?![\\w-])";
const address = new RegExp(
  String.raw`(?<=(?<local>(?:[\w.%+'-]|${letter}){1,64}))@(?:${label}\.){1,8}(?!${fileEnding})[A-Za-z]{2,24}(?![A-Za-z0-9])`,
  "y",
);

export const emails: Detector = {
  name: "emails",
  find({ text }, onMatch) {
    for (let at = text.indexOf("@"); at >= 0; at = text.indexOf("@", at + 1)) {
      address.lastIndex = at;
      const local = address.exec(text)?.groups?.local;
      if (!local) continue;
      // What precedes an address is often a quote, or an inner `\n` whose letter is no part of it.
      const before = (text[at - local.length - 1] === "\\" ? /^[nrt]?['.]*/ : /^['.]*/).exec(local)?.[0].length ?? 0;
      if (before < local.length) onMatch(at - local.length + before, address.lastIndex, "email address");
    }
  },
};

const gap = String.raw`(?:[ .-]|\xc2\xa0)`;
// A number with +1 has ten more digits, so it need not run on into what follows it.
const plusOne = String.raw`\+1${gap}?(?:\(\d{3}\)|\d{3})${gap}?\d{3}${gap}?\d{4}`;
const international = String.raw`${plusOne}|\+[1-9](?:${gap}?(?:\d|\(\d{1,4}\))){6,14}`;
/** Groups with spaces between them may be the end of a longer row of numbers. */
const notInRow = String.raw`(?!(?<=\d )\d+ )`;
const northAmerican = String.raw`(?:1${gap})?(?:\([2-9]\d\d\) ?|[2-9]\d\d${gap})[2-9]\d\d${gap}\d{4}`;

/** A national number of another country cannot be told from other digits. */
export const phones = detectorOf(
  "phones",
  "phone number",
  new RegExp(
    String.raw`(?=[+(1-9])${notAfter(String.raw`\w+/)`)}(?<!\d[.-])(?:${international}|${notInRow}${northAmerican})(?!\w|[.:-]\d)`,
    "g",
  ),
  (value) => {
    const digits = value.replace(/\D/g, "").length;
    return digits >= 8 && digits <= 15 && !/^\+\d+\.\d+$/.test(value);
  },
);
