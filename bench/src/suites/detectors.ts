import { readFileSync, statSync } from "node:fs";
import { glob } from "node:fs/promises";
import { builtInDetectors, type Detector, scan } from "@teamgate/detect";
import { SensitiveValues } from "@teamgate/testkit";
import { figure, type Goal, megabyte, printTable, type Suite } from "../harness/report.ts";

/** Ordinary code, docs, logs and lock files. */
const corpus = process.env.BENCH_CORPUS ?? "node_modules/.pnpm/*/node_modules/**/*.{js,json,md,ts,yaml}";
const valuesOfEachFormat = 200;
const judged = ["secrets", "payment_cards"];
const detectors = [...builtInDetectors.values()];

/** Ways in which a value stands in a message. */
const settings: readonly ((text: string) => string)[] = [
  (text) => JSON.stringify({ value: text }),
  (text) => JSON.stringify(`Here it is: ${text}. Keep it safe.`),
  (text) => JSON.stringify(JSON.stringify({ log: `start\n${text}\nend` })),
  (text) => JSON.stringify(`export VALUE='${text}'`).replaceAll("/", "\\/"),
];

/** The share of made-up values that each detector finds whole. */
function recall(): Map<string, { formats: Set<string>; tried: number; found: number }> {
  const values = new SensitiveValues("bench");
  const counts = new Map(detectors.map(({ name }) => [name, { formats: new Set<string>(), tried: 0, found: 0 }]));
  for (let round = 0; round < valuesOfEachFormat; round++) {
    for (const { detector, format, text, value } of values.all()) {
      const count = counts.get(detector);
      if (!count) throw new Error(`There is no detector ${detector}.`);
      count.formats.add(format);
      count.tried++;
      const json = settings[round % settings.length]?.(text) ?? "";
      scan(json, [builtInDetectors.get(detector) as Detector], (match) => {
        if (match.value === value) count.found++;
        return "keep";
      });
    }
  }
  return counts;
}

/** Counts what is found in files that should hold nothing, each sent as one text. The findings go to stderr. */
async function findings(pattern: string): Promise<{ bytes: number; counts: Map<string, number> }> {
  const counts = new Map(detectors.map(({ name }) => [name, 0]));
  let bytes = 0;
  for await (const path of glob(pattern)) {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) continue;
    const content = readFileSync(path);
    if (content.includes(0)) continue;
    bytes += content.length;
    scan(JSON.stringify(content.toString()), detectors, ({ detector, kind }) => {
      counts.set(detector, (counts.get(detector) ?? 0) + 1);
      if (judged.includes(detector)) console.error(`${kind} in ${JSON.stringify(path)}`);
      return "keep";
    });
  }
  if (bytes === 0) throw new Error(`No text file matches ${JSON.stringify(pattern)}.`);
  return { bytes, counts };
}

/** Texts that come close to a match as often as they can. */
const nearMisses = [
  "sk-",
  "eyJ",
  "-eyJ",
  "a://a:",
  "4111 ",
  "4",
  "a@",
  "\\",
  "\\u005c",
  "DE89 ",
  "+1 ",
  "-----BEGIN ",
  "secret_access_key ",
];

function millisecondsForEachMegabyte(text: string, size: number, chosen: readonly Detector[]): number {
  const json = JSON.stringify(text.repeat(size / text.length));
  const before = process.threadCpuUsage();
  scan(json, chosen, () => "redact");
  const { user, system } = process.threadCpuUsage(before);
  return (user + system) / 1000 / (json.length / megabyte);
}

export const detection: Suite = async () => {
  const found = recall();
  const ordinary = await findings(corpus);
  const share = (name: string): number => (100 * (found.get(name)?.found ?? 0)) / (found.get(name)?.tried ?? 0);
  const rate = (name: string): number => (ordinary.counts.get(name) ?? 0) / (ordinary.bytes / (10 * megabyte));
  const code = readFileSync(import.meta.filename, "utf8");
  const worst = (size: number, chosen: readonly Detector[]): number =>
    Math.max(...nearMisses.map((text) => millisecondsForEachMegabyte(text, size, chosen)));
  printTable(`Detectors, on ${figure(ordinary.bytes / megabyte)} MB of ordinary files`, [
    ["", "Formats", "Recall %", "Findings in 10 MB", "ms for 1 MB of code", "ms for 1 MB of near misses"],
    ...detectors.map((detector) => [
      detector.name,
      ...[
        found.get(detector.name)?.formats.size ?? 0,
        share(detector.name),
        rate(detector.name),
        millisecondsForEachMegabyte(code, 8 * megabyte, [detector]),
        worst(megabyte / 2, [detector]),
      ].map(figure),
    ]),
  ]);
  const growth = worst(2 * megabyte, detectors) / worst(megabyte / 4, detectors);
  return [
    ...judged.flatMap((name): Goal[] => [
      { measure: `${name}: recall`, value: share(name), unit: "%", atLeast: 99 },
      { measure: `${name}: findings in ordinary files`, value: rate(name), unit: "in 10 MB", atMost: 1 },
    ]),
    {
      measure: "Detectors: time for a byte of near misses, at 8 times the length",
      value: growth,
      unit: "×",
      atMost: 1.5,
    },
  ];
};
