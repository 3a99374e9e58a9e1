import { generateKeyPairSync, randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { chainRecord, chainStart, exportFormat, readStatement, signStatement, verifyExport } from "./index.ts";

const { privateKey, publicKey } = generateKeyPairSync("ed25519");
const orgId = randomUUID();
const at = "2030-01-01T00:00:00.000Z";
const sign = (statement) => signStatement(privateKey, { orgId, at, ...statement });

/** Twelve records, with a checkpoint after every fourth. `tool` names what each one called. */
function build({ tool = (n) => `naïve\u2028${n}`, from = 0, retention = undefined, signedAt = at } = {}) {
  const links = [chainStart(orgId)];
  const lines = [];
  for (let sequence = 1; sequence <= 12; sequence++) {
    const { hash, line } = chainRecord(links.at(-1).hash, { sequence, at, tool: tool(sequence) });
    links.push({ sequence, hash });
    if (sequence <= from) continue;
    lines.push(line);
    if (sequence % 4 === 0) lines.push(sign({ kind: "checkpoint", at: signedAt, sequence, hash }));
  }
  const retained = retention ? sign({ kind: retention, ...links[from] }) : null;
  return [
    sign({ kind: "export", format: exportFormat, ...links[12], after: links[from], retention: retained }),
    ...lines,
  ];
}

const lines = build();
const verifyText = (text, key = publicKey, earlier = undefined) => verifyExport([Buffer.from(text)], key, earlier);
const verify = (some, earlier?) => verifyText(`${some.join("\n")}\n`, publicKey, earlier);
const brokenLine = (some) =>
  verify(some).then(
    () => "intact",
    (error) => error.line,
  );
const isRecord = (index) => lines[index].startsWith('{"hash"');

test("an export is plain ASCII, and verifies", async () => {
  expect(lines.join("")).toMatch(/^[ -~]+$/);
  expect(await verify(lines)).toMatchObject({ orgId, records: 12, checkpoints: 3, signedLate: undefined });
});

test.each([
  ["CRLF and a BOM", `\ufeff${lines.join("\r\n")}\r\n`],
  ["no last line break", lines.join("\n")],
  ["blank lines", `\n${lines.join("\n")}\n\n`],
])("it verifies the same with %s, however it is cut into chunks", async (_, text) => {
  const bytes = Array.from(Buffer.from(text), (byte) => Uint8Array.of(byte));
  expect(await verifyExport(bytes, publicKey)).toEqual(await verify(lines));
});

describe("the line is named when", () => {
  test("any one character is changed", async () => {
    for (const index of [0, 2, 5]) {
      for (let place = 0; place < lines[index].length; place++) {
        const other = lines[index][place] === "1" ? "2" : "1";
        const edited = lines[index].slice(0, place) + other + lines[index].slice(place + 1);
        expect(await brokenLine(lines.with(index, edited)), edited).toBe(index + 1);
      }
    }
  });

  test("a record is removed, repeated or swapped with the next line", async () => {
    for (const index of [...lines.keys()].filter(isRecord)) {
      expect(await brokenLine(lines.toSpliced(index, 1))).toBe(index + 1);
      expect(await brokenLine(lines.toSpliced(index, 0, lines[index]))).toBe(index + 2);
      expect(await brokenLine(lines.toSpliced(index, 2, lines[index + 1], lines[index]))).toBe(index + 1);
    }
  });

  test("the beginning or the end is cut off, even at a checkpoint", async () => {
    for (let kept = 1; kept < lines.length - 1; kept++) {
      await expect(verify(lines.slice(0, kept))).rejects.toThrow(`Line ${kept}: the end is cut off`);
      await expect(verify(lines.slice(kept))).rejects.toThrow(/^Line 1: .*beginning is cut off/);
    }
    await expect(verifyText("")).rejects.toThrow("empty");
  });

  test("a well-chained record is added at the end", async () => {
    const { line } = chainRecord(JSON.parse(lines.at(-1)).hash, { sequence: 13, at });
    await expect(verify([...lines, line])).rejects.toThrow("Line 17: a record was added");
  });

  test("a record is edited and all hashes after it are made anew", async () => {
    const forged = build({ tool: (n) => (n === 6 ? "other" : `naïve\u2028${n}`) });
    const unsigned = lines.map((line, index) => (isRecord(index) ? forged[index] : line));
    await expect(verify(unsigned)).rejects.toThrow(/^Line 11: .*this checkpoint.*between line 7 and here/);
    await expect(verify(unsigned.filter((_, index) => index === 0 || isRecord(index)))).rejects.toThrow(
      /^Line 13: .*the export's first line/,
    );
    // Even if the control plane was led to sign all of it.
    await expect(verify(forged, readStatement(publicKey, lines[10]))).rejects.toThrow(/^Line 10: .*earlier export/);
  });
});

test("another key, UTF-16 and an endless line are each refused by name", async () => {
  await expect(verifyText(lines.join("\n"), generateKeyPairSync("ed25519").publicKey)).rejects.toThrow("wrong key");
  await expect(verifyText(Buffer.from(`\ufeff${lines.join("\n")}`, "utf16le"))).rejects.toThrow("not UTF-16");
  const endless = Array(100).fill(Buffer.alloc(2 ** 20, "x"));
  await expect(verifyExport(endless, publicKey)).rejects.toThrow("Line 1: it is too long");
});

test("a start after retention needs retention's own signature", async () => {
  expect(await verify(build({ from: 4, retention: "retention" }))).toMatchObject({ records: 8, retainedAt: at });
  await expect(verify(build({ from: 4, retention: "checkpoint" }))).rejects.toThrow("retention did not sign");
});

test("an earlier export must lie on the chain", async () => {
  const [atFour, atEight] = [5, 10].map((index) => readStatement(publicKey, lines[index]));
  expect(await verify(build({ from: 8 }), atEight)).toMatchObject({ records: 4 });
  await expect(verify(build({ from: 8 }), atFour)).rejects.toThrow("starts after record 8");
  await expect(verify(lines, { ...atEight, sequence: 13 })).rejects.toThrow("there were 13");
  await expect(verify(lines, { ...atEight, orgId: randomUUID() })).rejects.toThrow("another org");
});

test("records that were signed long after they were made are pointed out", async () => {
  const { signedLate } = await verify(build({ signedAt: "2030-01-02T00:00:00.000Z" }));
  expect(signedLate).toEqual({ line: 2, waitedMs: 86_400_000 });
});

test("a fresh time on the first record does not hide that the others were signed late", async () => {
  const now = "2030-01-02T00:00:00.000Z";
  const start = chainStart(orgId);
  const first = chainRecord(start.hash, { sequence: 1, at: now });
  const { hash, line } = chainRecord(first.hash, { sequence: 2, at });
  const header = { kind: "export", format: exportFormat, at: now, sequence: 2, hash, after: start, retention: null };
  expect((await verify([sign(header), first.line, line])).signedLate).toEqual({ line: 3, waitedMs: 86_400_000 });
});

test("a log whose head was set back to before its retention is not intact", async () => {
  const [header] = build({ from: 8, retention: "retention" });
  await expect(verify([sign({ ...readStatement(publicKey, header), sequence: 3 })])).rejects.toThrow("was set back");
});
