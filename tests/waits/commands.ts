import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { tempDir } from "@teamgate/testkit";
import { teamgate as executable, runToEnd } from "@teamgate/testkit/system";
import { teamgate } from "../../apps/cli/src/index.ts";
import { createShell } from "../cli/shell.ts";
import { commandLines, untimed } from "./command-lines.ts";
import { worldFor } from "./rpcs.ts";

const namesIn = (node, words) =>
  node.commands
    ? Object.entries(node.commands).flatMap(([word, it]) => namesIn(it, [...words, word]))
    : [words.join(" ")];

export const commandNames = namesIn(teamgate, []).filter((name) => !untimed[name]);

async function filesFor({ url, jwksJson }) {
  const folder = await tempDir();
  const paths = { "/pets": { get: { operationId: "listPets", responses: {} } } };
  const agents = Array.from({ length: 1000 }, (_, n) => [`new${n}`, { units: ["parent/unit"] }]);
  const texts = {
    orgFile: JSON.stringify({ version: 1, agents: Object.fromEntries(agents) }),
    jwksFile: jwksJson,
    openapiFile: JSON.stringify({ openapi: "3.1.0", info: { title: "Pets", version: "1" }, paths }),
    clientFile: JSON.stringify({ mcpServers: { fresh: { type: "http", url } } }),
  };
  const files = { newFile: join(folder, `${randomUUID()}.yaml`) };
  for (const [name, text] of Object.entries(texts)) {
    files[name] = join(folder, `${name}.json`);
    await writeFile(files[name], text);
  }
  return files;
}

/** In microseconds, to the kernel's tick. */
function cpuOfEndedChildren() {
  const fields = readFileSync("/proc/self/stat", "utf8").split(") ").at(-1).split(" ");
  return (Number(fields[13]) + Number(fields[14])) * 10_000;
}

/** A process of its own, with a warm compile cache. */
function startUpOf(args, { plane }) {
  const run = async () => {
    const before = cpuOfEndedChildren();
    const { code, stderr } = await runToEnd([...executable, ...args], { env: { TEAMGATE_DATA_DIR: plane.dataDir } });
    if (code !== 0) throw new Error(stderr);
    return cpuOfEndedChildren() - before;
  };
  return { kind: "Start-up", name: args.join(" "), cases: [() => run().then(() => run)] };
}

/**
 * Each command in this process, so without its start-up. One that can is also run as a dry run, and for the largest
 * server and team, where it may be refused.
 */
export function commandWaits(stage) {
  const { plane, largest } = stage;
  const shell = createShell(plane.dataDir);
  const waits = commandNames.flatMap((name) => {
    const given = commandLines[name];
    if (given === undefined) throw new Error(`tests/waits/command-lines.ts has no line for "${name}".`);
    const { rest, like, after = [], stdin = "", wholeOrg, edge } = typeof given === "string" ? { rest: given } : given;
    const attempt = (flag, wider) => async () => {
      const world = await worldFor(like ?? "", stage);
      const { databaseUrl } = plane;
      const values = { ...world, ...world.values, ...(await filesFor(world.values)), databaseUrl, ...wider };
      const fill = (text) => text.replace(/\$(\w+)/g, (_, key) => values[key]);
      const started = edge && (await plane.startEdge());
      const options = { stdin: fill(stdin), env: started ? { TEAMGATE_EDGE_URL: started.url } : {} };
      for (const line of after) await shell.attempt(fill(line), options);
      return async () => {
        const before = process.cpuUsage();
        const { code, stderr } = await shell.attempt(fill(`${name} ${rest}${flag}`), options);
        const { user, system } = process.cpuUsage(before);
        await started?.stop();
        // The others report a finding with their status.
        if (code !== 0 && !wider && /^error:/m.test(stderr)) stage.failed(name + flag, stderr);
        if (name === "vault rotate") await stage.keep();
        return user + system;
      };
    };
    const widens = largest && Object.keys(largest).some((key) => rest.includes(`$${key}`));
    const { flags } = name.split(" ").reduce((node, word) => node.commands[word], teamgate);
    return ["", ...(flags?.dryRun && !rest.includes("--dry-run") ? [" --dry-run"] : [])].map((flag) => ({
      kind: wholeOrg ? "Job for the whole org" : "Command",
      name: name + flag,
      cases: widens ? [attempt(flag), attempt(flag, largest)] : [attempt(flag)],
    }));
  });
  return [startUpOf(["--version"], stage), startUpOf(["whoami"], stage), ...waits];
}
