import { type Detector, notAfter } from "../detector.ts";

/** The countries of the IBAN registry, by the length of their numbers. */
const ibanCountries: Readonly<Record<number, string>> = {
  15: "NO",
  16: "BE",
  18: "DK FI FK FO GL NL SD",
  19: "MK SI",
  20: "AT BA EE KZ LT LU MN XK",
  21: "CH HR LI LV",
  22: "BG BH CR DE GB GE IE ME RS VA",
  23: "AE GI IL IQ OM SO TL",
  24: "AD CZ ES MD PK RO SA SE SK TN VG",
  25: "LY PT ST",
  26: "IS TR",
  27: "BI DJ FR GR IT MC MR SM",
  28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
  29: "BR EG PS QA UA",
  30: "JO KW MU YE",
  31: "MT SC",
  32: "LC",
  33: "RU",
};

const forms = Object.entries(ibanCountries).map(
  ([length, countries]) =>
    String.raw`(?:${countries.replaceAll(" ", "|")})\d\d(?:(?: |\xc2\xa0)?[A-Z0-9]){${Number(length) - 4}}`,
);
const start = /(?<=[A-Z]{2})\d\d/gi;
const candidate = new RegExp(`${notAfter("A-Za-z0-9")}(?:${forms.join("|")})(?![A-Z0-9])`, "iy");

/** ISO 7064, MOD 97-10. */
function hasRightCheckDigits(written: string): boolean {
  const iban = written.replace(/[^A-Za-z0-9]/g, "");
  const digits = (iban.slice(4) + iban.slice(0, 4)).replace(/\D/g, (letter) => String(Number.parseInt(letter, 36)));
  return BigInt(digits) % 97n === 1n;
}

export const ibans: Detector = {
  name: "ibans",
  find({ text }, onMatch) {
    for (const { index } of text.matchAll(start)) {
      candidate.lastIndex = index - 2;
      const written = candidate.exec(text)?.[0];
      // Nobody writes one in mixed case, but Base64 has its form often enough to pass the check by chance.
      if (!written || (/[a-z]/.test(written) && /[A-Z]/.test(written))) continue;
      if (hasRightCheckDigits(written)) onMatch(index - 2, candidate.lastIndex, "IBAN");
    }
  },
};
