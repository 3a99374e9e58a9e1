import { Redactor } from "@teamgate/secret";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { contentWriter } from "./content.ts";

const secret = "made-up/secret-0123";

function blockOf(type: string, chunks: Buffer[], secrets = [secret]) {
  const writer = contentWriter(type, chunks[0], chunks.length === 1, { redactor: () => new Redactor(secrets) });
  const inside = chunks.map((chunk, index) => writer.write(chunk, index === chunks.length - 1)).join("");
  return JSON.parse(writer.opening + inside + writer.closing);
}

test("bytes come through whole, but for a secret, however they are cut", async () => {
  const piece = fc.oneof(
    fc.constantFrom('"', "\\", "\\u00", "\0", "\xff", ` ${secret} `),
    fc.nat(900).map((n) => "x".repeat(n)),
  );
  const property = fc.property(
    fc.array(piece, { maxLength: 30 }),
    fc.integer({ min: 1, max: 700 }),
    fc.boolean(),
    (pieces, size, hasSecret) => {
      const text = pieces.join("");
      const bytes = Buffer.from(text, "latin1");
      const chunks = Array.from({ length: 1 + bytes.length / size }, (_, n) =>
        bytes.subarray(n * size, (n + 1) * size),
      );
      const { blob } = blockOf("application/pdf", chunks, hasSecret ? [secret] : []).resource;
      expect(Buffer.from(blob, "base64").toString("latin1")).toBe(
        hasSecret ? text.replaceAll(secret, "[redacted]") : text,
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  [
    "application/problem+json",
    [
      [0x22, 0xc3],
      [0xa9, 0x0a],
    ],
    { type: "text", text: '"é\n' },
  ],
  ["text/plain; charset=ISO-8859-1", [[0xe9]], { type: "text", text: "é" }],
  ["text/csv; charset=utf-16le", [[0x61, 0]], { type: "text", text: "a" }],
  ["", [[0x61]], { type: "text", text: "a" }],
  ["text/plain", [[0xe9]], { type: "resource", resource: { mimeType: "text/plain", blob: "6Q==" } }],
  ["application/octet-stream", [[0]], { type: "resource", resource: { blob: "AA==" } }],
  ["image/png", [[1], [2]], { type: "image", mimeType: "image/png", data: "AQI=" }],
  ['audio/a"b', [[1]], { type: "audio", mimeType: "audio/a" }],
])("a body of the type %j", (type, chunks, block) => {
  expect(
    blockOf(
      type,
      chunks.map((bytes) => Buffer.from(bytes)),
    ),
  ).toMatchObject(block);
});
