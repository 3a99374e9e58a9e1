import { type Detector, notAfter } from "../detector.ts";

const shortest = 14;

// A run of digits, or the groups in which cards print them. Not a part of a word, a decimal fraction or a longer id.
const grouped = String.raw`\d{4}(?<gap>[ .-]|\xc2\xa0)(?:\d{4}\k<gap>\d{4}\k<gap>\d{4}|\d{6}\k<gap>\d{4,5})`;
const candidate = new RegExp(
  String.raw`${notAfter("A-Za-z0-9")}(?<!(?<![A-Za-z]|\.\.)\.|[\da-f]{4}-)(?:\d{14,19}|${grouped})(?![A-Za-z0-9]|\.\d|-[\da-f]{4})`,
  "y",
);
/** Tables of code points have rows of such groups, of which some have a letter. */
const hexGroup = /(?:^|\s)(?=\d{0,3}[A-F])(?=[A-F]{0,3}\d)[\dA-F]{4}(?=\s[\dA-F]{4}(?:\s|$))/;
const lastGroup = /(?:[ .-]|\xc2\xa0)\d{3}(?!\d)/y;

/** The first digits and the lengths that each network issues. */
const networks: readonly (readonly [kind: string, number: RegExp])[] = [
  ["Visa card", /^4\d{15}(?:\d{3})?$/],
  ["Mastercard", /^(?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}$/],
  ["American Express card", /^3[47]\d{13}$/],
  ["Discover card", /^(?:6011|64[4-9]\d|65\d\d)\d{12}$/],
  ["Diners Club card", /^3(?:0[0-5]|[689]\d)\d{11}(?:\d\d)?$/],
  ["JCB card", /^35(?:2[89]|[3-8]\d)\d{12}$/],
  ["UnionPay card", /^62\d{14,17}$/],
  ["Maestro card", /^(?:5018|5020|5038|5893|6304|6759|676[1-3])\d{12}$/],
  ["Mir card", /^220[0-4]\d{12}$/],
];

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let fromEnd = 0; fromEnd < digits.length; fromEnd++) {
    const value = (digits.charCodeAt(digits.length - 1 - fromEnd) - 48) * (1 + (fromEnd % 2));
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}

function networkOf(written: string): string | undefined {
  const digits = written.replace(/\D/g, "");
  return passesLuhn(digits) ? networks.find(([, number]) => number.test(digits))?.[0] : undefined;
}

const isDigit = (byte: number | undefined): boolean => byte !== undefined && byte >= 48 && byte <= 57;

export const paymentCards: Detector = {
  name: "payment_cards",
  find(reading, onMatch) {
    const { bytes } = reading;
    // Every card has a digit in any three bytes in a row, so most of a text is never looked at.
    for (let [probe, tried] = [shortest - 3, 0]; probe < bytes.length; probe += shortest - 2) {
      if (!isDigit(bytes[probe]) && !isDigit(bytes[probe + 1]) && !isDigit(bytes[probe + 2])) continue;
      for (let start = Math.max(tried, probe - shortest); start <= probe; start++) {
        if (!startsNumber(bytes, start)) continue;
        candidate.lastIndex = start;
        if (!candidate.test(reading.text)) continue;
        if (!isDigit(bytes[start + 4]) && hexGroup.test(reading.text.slice(Math.max(0, start - 40), start + 60)))
          continue;
        // Three more digits end a card of 19, or are the security code after one of 16.
        lastGroup.lastIndex = candidate.lastIndex;
        for (const end of lastGroup.test(reading.text)
          ? [lastGroup.lastIndex, candidate.lastIndex]
          : [candidate.lastIndex]) {
          const kind = networkOf(reading.text.slice(start, end));
          if (!kind) continue;
          onMatch(start, end, kind);
          start = tried = end;
          break;
        }
      }
      tried = Math.max(tried, probe + 1);
    }
  },
};

/** Whether four digits start here, of which the first is one that the networks use. */
function startsNumber(bytes: Buffer, at: number): boolean {
  const first = bytes[at] as number;
  if (first < 50 || first > 54 || isDigit(bytes[at - 1])) return false;
  return isDigit(bytes[at + 1]) && isDigit(bytes[at + 2]) && isDigit(bytes[at + 3]);
}
