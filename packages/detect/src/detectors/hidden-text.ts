import { detectorOf } from "../detector.ts";

// The expressions are over the bytes of UTF-8.
const tag = String.raw`\xf3\xa0[\x80\x81][\x80-\xbf]`; // U+E0000 to U+E007F, an invisible copy of ASCII
const override = String.raw`\xe2\x80[\xad\xae]`; // U+202D and U+202E, which turn the order of what is shown
const selector = String.raw`\xef\xb8[\x80-\x8f]|\xf3\xa0[\x84-\x87][\x80-\xbf]`; // U+FE00 to U+FE0F, U+E0100 and on
const zeroWidth = String.raw`\xe2\x80[\x8b-\x8d]|\xe2\x81[\xa0-\xa4]|\xef\xbb\xbf|\xe1\xa0\x8e`;

/** The flags of England, Scotland and Wales are a black flag with these tags, which hide nothing. */
const flags = new Set(
  ["gbeng", "gbsct", "gbwls"].map((region) => {
    const tags = [...`${region}\x7f`].map((letter) => 0xe0000 + letter.charCodeAt(0));
    return Buffer.from(String.fromCodePoint(...tags)).toString("latin1");
  }),
);

/** Emoji and some scripts need a selector and a joiner in a row, so those count only in longer runs. */
export const hiddenText = detectorOf(
  "hidden_text",
  "hidden text",
  new RegExp(`(?:${tag}|${override})+|(?:${selector}|${zeroWidth}){3,}`, "g"),
  (value) => !flags.has(value),
);
