// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the file's variables.
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { tempDir } from "@teamgate/testkit";
import { expect, test } from "vitest";
import { readBridgeFile } from "../../apps/cli/src/import/bridge-file.ts";

const dir = await tempDir();
const file = join(dir, "bridge.json");

async function read(text) {
  await writeFile(file, text);
  return (await readBridgeFile({ env: { HOME: dir, REGION: "eu", TEAMGATE_TOKEN: "canary" } }, file)).entries;
}

test("a file as people save it gives its entries", async () => {
  const text = `\ufeff// Ours\r\n{"mcpServers": {\r\n"off": {"disabled": true}, "old": {"url": "http://a.test/sse"},
    "a": {"command": "x", "args": [80, "\${REGION}"], "timeout": 5, "env": {"H": "Bearer \${secret:T} \${env:REGION}",},
      "sandbox": {"write": ["~"]}},}}`;
  expect(await read(text)).toEqual([
    { name: "old", isolation: "agent", relayRoots: false, target: { sseUrl: "http://a.test/sse" } },
    {
      name: "a",
      isolation: "agent",
      relayRoots: false,
      target: {
        command: "x",
        args: ["80", "eu"],
        env: new Map([["H", ["Bearer ", { secret: "T" }, " eu"]]]),
        sandbox: { network: false, read: [], write: [dir] },
      },
    },
  ]);
});

test.each([[["docs"]], [["--root=./docs"]], [["-m", "docs.server"]], [["-m", "lone"]]])(
  "a command with %j runs in the file's folder",
  async (args) => {
    await mkdir(join(dir, "docs"), { recursive: true });
    await writeFile(join(dir, "lone.py"), "");
    const [{ target }] = await read(JSON.stringify({ mcpServers: { a: { command: "x", args } } }));
    expect(target.cwd).toBe(dir);
  },
);

test("~ in an argument is the operator's home, and not the sandbox's", async () => {
  const [{ target }] = await read('{"mcpServers": {"a": {"command": "x", "args": ["~/docs", ""]}}}');
  expect([target.args, target.cwd]).toEqual([[join(dir, "docs"), ""], undefined]);
});

test.each([
  ['"args": ["--key=${secret:K}"]', "only be in a value of env"],
  ['"cwd": "${secret:K}"', "only be in a value of env"],
  ['"env": {"${secret:K}": "canary"}', "Only its value can hold a secret"],
  ['"env": {"NODE_OPTIONS": "${secret:K}"}', "chooses what runs"],
  ['"env": {"A": "${secret:}"}', "A secret's name"],
  ['"env": {"A": "${Secret:K}"}', "Write a secret as"],
  ['"env": {"A": "${secret:K"}', "Write a secret as"],
  ['"env": {"A": "${input:key}"}', "not this form"],
  ['"env": {"A": "${TEAMGATE_TOKEN}"}', "Teamgate's own variables"],
  ['"env": {"A": "${UNSET}"}', "UNSET is not set"],
  ['"env": {"A": "canary\\u0000"}', "NUL"],
  ['"sandbox": "false"', "false, or an object"],
  ['"sandbox": {"network": "no"}', "true or false"],
  ['"sandbox": {"read": ["absent"]}', "a path that exists"],
  ['"sandbox": {"wirte": []}', "only these keys"],
  ['"disabledTools": ["a"]', "Guardrails hide tools"],
  ['"isolation": "team"', "one of: agent, session, credential"],
  ['"relayRoots": true', '"isolation": "session"'],
  ['"url": "https://canary.test/mcp"', "needs no bridge"],
])("%s is refused at its line", async (field, cause) => {
  const { message } = await read(`{"mcpServers": {\n"a": {"command": "x",\n${field}}}}`).catch((error) => error);
  expect(message).toContain(`${file}:3: a: `);
  expect(message).toContain(cause);
  expect(message).not.toContain("canary");
});

test.each([
  ['{"mcpServers": {\n"My Tools": {"command": "x"}}}', ":2: My Tools: Its key is the server's name"],
  ['{"mcpServers": {"a": {}\n"b": {}}}', ":2: A comma is missing"],
  ['{\n"servers": {}}', ":2: The file takes only these keys"],
  ["", ':1: It has no "mcpServers"'],
])("so is the file %j", (text, message) => expect(read(text)).rejects.toThrow(file + message));
