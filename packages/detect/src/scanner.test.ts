import { privateKeys, SensitiveValues } from "@teamgate/testkit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { builtInDetectors, patternDetector, Scanner, scan, TooLongToScan, wordsDetector } from "./index.ts";

const all = [...builtInDetectors.values()];
const redact = (json, detectors = all) => scan(json, detectors, () => "redact");
const redactText = (text, detectors) => JSON.parse(redact(JSON.stringify(text), detectors));
const values = new SensitiveValues(1);
const key = values.fill("ghp_<b36>").text;
const card = values.card("4<d15>");

function matchesIn(json, detectors = all) {
  const matches = [];
  scan(json, detectors, (match) => matches.push(match) && "keep");
  return matches;
}

function streamed(json, size, detectors = all) {
  const [matches, out, bytes] = [[], [], Buffer.from(json)];
  const scanner = new Scanner(detectors, (match) => matches.push(match) && "redact");
  for (let at = 0; at < bytes.length; at += size) out.push(...scanner.write(bytes.subarray(at, at + size)));
  return { text: Buffer.concat([...out, ...scanner.end()]).toString(), matches };
}

const asEscapes = (text) => text.replace(/[\s\S]/g, (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`);

test("a value of each format is found whole, and all around it stays", () => {
  for (const { detector, format, text, value } of [1, 2, 3].flatMap(() => values.all())) {
    const expected = `line\n${text.replace(value, `[redacted:${detector}]`)}, and so on`;
    expect(redactText(`line\n${text}, and so on`, [builtInDetectors.get(detector)]), format).toBe(expected);
  }
});

test("a private key is found in each form, also inside a service account's file and when it is cut short", () => {
  for (const pem of privateKeys()) {
    expect(redactText(`key:\r\n${pem.replaceAll("\n", "\r\n")}\nnext`)).toBe("key:\r\n[redacted:secrets]\nnext");
    const file = redactText(JSON.stringify({ private_key: `${pem}\n`, next: 1 }));
    expect(JSON.parse(file)).toEqual({ private_key: "[redacted:secrets]\n", next: 1 });
    expect(redactText(pem.slice(0, pem.lastIndexOf("\n")))).toBe("[redacted:secrets]");
  }
});

test.each([
  "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
  "postgres://user:password@localhost and https://$USER:$TOKEN@host, http://localhost:3000/@scope",
  "npm_config_registry secret_manager_client_options_for_the_default_project_id napi_create_threadsafe_function",
  "0.4111111111111111 4111111111111112 x4111111111111111 id-41111111-1111-1111-1111-111111111111 1700000000000000",
  "4E01 4E03 4111 1111 1111 1111 5B50 5B51",
  "2024-01-15 10:30:00 +0200, 192.168.100.1234, 000-12-3456, 123456789, left-pad@1.3.0, icon@2x.png",
  "👨‍👩‍👧 ❤️‍🔥 🏴󠁧󠁢󠁳󠁣󠁴󠁿 می‌خواهم",
])("nothing is found in %j", (text) => {
  expect(matchesIn(JSON.stringify(text))).toEqual([]);
});

test("keys, numbers and escapes are read, and each match has its place", () => {
  const json = `{"a": [1, {"${key}": {"b": -${card}}, "${key}x": 2}], "c d": "${asEscapes(key)}\\u00e9"}`;
  expect(redact(json)).toBe(
    '{"a": [1, {"[redacted:secrets:1]": {"b": "[redacted:payment_cards]"}, "[redacted:secrets:2]": 2}], "c d": "[redacted:secrets]\\u00e9"}',
  );
  expect(matchesIn(json).map(({ place, kind, value }) => [place, kind, value])).toEqual([
    ["a[1].*", "GitHub token", key],
    ["a[1].*.b", "Visa card", card],
    ["a[1].*", "GitHub token", `${key}x`],
    ["*", "GitHub token", key],
  ]);
});

test("JSON inside strings is read at any depth, however its escapes are spelled, and stays JSON", () => {
  const aws = values.fill("<b20>/<b19>").text;
  const inner = `{"t":"a\\n${key}","e":"${asEscapes(key)}","n": ${card},"aws_secret_key":"${aws.replace("/", "\\/")}"}`;
  const clean = {
    t: "a\n[redacted:secrets]",
    e: "[redacted:secrets]",
    n: "[redacted:payment_cards]",
    aws_secret_key: "[redacted:secrets]",
  };
  for (const wrap of [JSON.stringify, (text) => `"${asEscapes(text)}"`]) {
    for (let depth = 1, json = wrap(inner); depth <= 3; depth++, json = JSON.stringify(json)) {
      let read = redact(json);
      for (let level = 0; level <= depth; level++) read = JSON.parse(read);
      expect(read).toEqual(clean);
    }
  }
  expect(redactText(`C:\\${values.fill("npm_<b36>").text}`)).toBe("C:\\[redacted:secrets]");
  expect(redact(`"${asEscapes("a\u{e0041}\u{e0042}b")}"`)).toBe('"\\u0061[redacted:hidden_text]\\u0062"');
});

test("chunks change nothing: not the text, the matches or their places", () => {
  const samples = [...values.all().map(({ text }) => text), ...privateKeys()];
  const detectors = [...all, wordsDetector("w", ["blue heron"]), patternDetector("p", "^id-\\d+$|\\bEMP\\d{4}\\b")];
  const filler = fc.tuple(fc.constantFrom("é ", 'a"\n', "\\", "😀", "word ", "7", "\\u00"), fc.nat(3000));
  const piece = fc.oneof(
    filler.map(([text, count]) => text.repeat(count)),
    fc.constantFrom(...samples, "Blue\nheron", "id-7", "EMP1234"),
  );
  const text = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(" "));
  const leaf = fc.oneof(
    text,
    fc.constant(Number(card)),
    text.map((it) => JSON.stringify({ it })),
  );
  const document = fc.array(fc.dictionary(fc.oneof(fc.constant("k"), text), leaf, { maxKeys: 3 }), { maxLength: 4 });
  fc.assert(
    fc.property(document, fc.integer({ min: 1, max: 9000 }), fc.boolean(), (value, size, escapesAll) => {
      const json = escapesAll ? JSON.stringify(value).replace(/[^ -~]+/g, asEscapes) : JSON.stringify(value);
      const whole = { text: redact(json, detectors), matches: matchesIn(json, detectors) };
      expect(streamed(json, size, detectors)).toEqual(whole);
      expect(JSON.parse(whole.text)).toHaveLength(value.length);
      expect(whole.text).not.toContain(card);
    }),
    { seed: 1, numRuns: Number(process.env.SCAN_ROUNDS ?? 60) },
  );
});

test("a value is found at every offset around the place where a stream is cut", () => {
  for (let offset = 4040; offset < 4110; offset++) {
    const json = `["${" ".repeat(offset)}",${card},"${key}","${" ".repeat(9000)}"]`;
    expect(streamed(json, 8192).text).toBe(
      json.replace(card, '"[redacted:payment_cards]"').replace(key, "[redacted:secrets]"),
    );
  }
});

test("a stream holds back little, and nothing of a match leaves before its judge has heard of it", () => {
  const scanner = new Scanner(all, () => {
    throw new Error("blocked");
  });
  const start = Buffer.from(`"${"word ".repeat(100_000)}${key.slice(0, 20)}`);
  const out = Buffer.concat(scanner.write(start));
  expect(start.length - out.length).toBeLessThan(10_000);
  expect(out.includes("ghp_")).toBe(false);
  expect(() => scanner.end(Buffer.from(`${key.slice(20)}"`))).toThrow("blocked");
});

test("a match that is longer than the look-ahead is redacted whole, and one without an end is refused", () => {
  expect(streamed(`"a ${key}${"a".repeat(200_000)} b"`, 1000).text).toBe('"a [redacted:secrets] b"');
  expect(() => streamed(`"${key}${"a".repeat(3_000_000)}"`, 60_000)).toThrow(TooLongToScan);
});

test("bytes that are not UTF-8 pass as they are", () => {
  const around = (text) =>
    Buffer.concat([Buffer.from([0x22, 0xff, 0x20]), Buffer.from(text), Buffer.from([0x20, 0xc3, 0x22])]);
  expect(Buffer.concat(new Scanner(all, () => "redact").end(around(key)))).toEqual(around("[redacted:secrets]"));
});

test("a word list finds whole words and phrases in any case and script", () => {
  const words = [wordsDetector("w", ["Falcon", "falcon nine", " Übernahme\r", "機密", "C++", "null", ""])];
  expect(
    redactText("FALCON falcons falconé Falcon\n nine C:\\x\\falcon übernahme U\u0308bernahme は機密です c++", words),
  ).toBe("* falcons falconé * C:\\x\\* * * は*です *".replaceAll("*", "[redacted:w]"));
  expect(redact('{"a":null}', words)).toBe('{"a":null}');
});

test("a pattern is matched in each string, key and number by itself", () => {
  const pattern = (source) => [patternDetector("p", source)];
  expect(redact('{"a":"pw=1","b":"x","c":[12345,"é12345"]}', pattern("pw=[^x]*|^\\d{5}$"))).toBe(
    '{"a":"[redacted:p]","b":"x","c":["[redacted:p]","é12345"]}',
  );
  expect(redactText('é pw = "a b" c', pattern('pw = "[^"]+"'))).toBe("é [redacted:p] c");
  expect(JSON.parse(redactText(JSON.stringify(["a\nEMP12"]), pattern("\\b\\w+\\d\\b")))).toEqual(["a\n[redacted:p]"]);
  for (const bad of ["(", "a*", "(?=a)b", "(a{100}){100}"]) expect(() => pattern(bad)).toThrow();
});

test("a pattern that reads to the end for each match redacts the rest instead", () => {
  const json = JSON.stringify("a ".repeat(30_000));
  expect(JSON.parse(redact(json, [patternDetector("p", "a.*b|a")]))).toMatch(
    /^(\[redacted:p\] ){1,5000}\[redacted:p\]$/,
  );
});

test("a number in a list of JSON inside a string leaves that JSON valid", () => {
  const inner = redactText(`{"cards":[1, ${card}]}`);
  expect(JSON.parse(inner)).toEqual({ cards: [1, "[redacted:payment_cards]"] });
});

test.each([
  ["Row 12 415-555-2671", "Row 12 [redacted:phones]"],
  ["+1 415 555 2671 (415) 555-2672", "[redacted:phones] [redacted:phones]"],
  ["+14155552671 415.555.2672", "[redacted:phones] [redacted:phones]"],
  ["Card...4111111111111111", "Card...[redacted:payment_cards]"],
])("what stands before a number does not hide it in %j", (text, expected) => {
  expect(redactText(text)).toBe(expected);
});
