import * as fc from "fast-check";
import { expect, test } from "vitest";
import { jsonSchemaText, readOrgFile, writeOrgFile } from "./index.ts";

const clean = `version: 1
units:
  eng:
  eng/007:
servers:
  github:
    url: https://example.com/mcp
    auth: bearer
    bindings:
      eng:
        credential: { env: TEAMGATE_SECRET_GITHUB }
rules:
  - server: github
    tool: "*"
    action: deny
`;
const read = (text) => readOrgFile("org.yaml", text).content;

function messageOf(text) {
  try {
    read(text);
  } catch (error) {
    return error.message;
  }
}

test("the published schema is current", () =>
  expect(jsonSchemaText()).toMatchFileSnapshot("../../../docs/org-file.schema.json"));

test.each([
  ["a byte order mark and CRLF", `\uFEFF${clean.replaceAll("\n", "\r\n")}`],
  ["CR alone", clean.replaceAll("\n", "\r")],
  ["trailing spaces and no last line break", clean.replaceAll("\n", "  \n").trimEnd()],
  ["comments and document marks", `# ours\n---\n${clean.replaceAll("\n", " # why\n")}...\n`],
  ["JSON", JSON.stringify(read(clean), undefined, "\t")],
])("%s changes nothing", (_, text) => expect(read(text)).toEqual(read(clean)));

test.each([
  ['tool: "*"', "tool: *", /^org.yaml:14:\d+: A pattern that starts with \* needs quotes/],
  ['tool: "*"', "tool: “drop”", /^org.yaml:14:11: These are curly quotes/],
  ['tool: "*"', "tool: drop\u200b", /^org.yaml:14:11: This text has an invisible character/],
  ['tool: "*"', "tool: 404", /^org.yaml:14:5: rules\[0\].tool must be text. Put it in quotes/],
  ["action: deny", "action: block", /^org.yaml:15:5: rules\[0\].action must be one of allow, require_approval, deny/],
  ["action: deny", "action: deny\n    units: eng", /^org.yaml:16:5: rules\[0\] has no key "units". The keys here are/],
  ["action: deny", "action: deny\n    unit:", /^org.yaml:16:5: rules\[0\].unit has no value/],
  ["action: deny", "action: deny\nrules: []", /^org.yaml:16:1: This key is already on line 12/],
  ["    auth: bearer", "\tauth: bearer", /^org.yaml:8:1: This line is indented with a tab/],
  ["    auth: bearer\n", "", /^org.yaml:6:3: servers.github.auth is missing/],
  ["version: 1", "```yaml\nversion: 1", /^org.yaml:1:1: This line is a Markdown code fence/],
  ["auth: bearer", "auth:\u00a0bearer", /^org.yaml:8:1: .* no-break space after it/],
  ["auth: bearer", "auth: Bearer", /^org.yaml:8:5: .* in lower case/],
  ["auth: bearer", 'auth: bearer\n    auto_accept: "true"', /^org.yaml:9:5: .* true or false, without quotes/],
  ["rules:", "<<<<<<< HEAD\nrules:", /^org.yaml:12:1: A merge conflict/],
  ["rules:", "---\nrules:", /^org.yaml:12:1: A second YAML document/],
  ["  github:", "  GitHub:", /^org.yaml:6:3: This key of servers must be a server's name/],
  ["TEAMGATE_SECRET_GITHUB", "GITHUB_TOKEN", /^org.yaml:11:\d+: .* starts with TEAMGATE_SECRET_/],
  ["env: TEAMGATE_SECRET_GITHUB", "file: ../token", /^org.yaml:11:\d+: .* within --secrets-dir/],
  ["env: TEAMGATE_SECRET_GITHUB", "file: /token", /^org.yaml:11:\d+: .* within --secrets-dir/],
])("%s as %j is refused with its line and cause", (good, bad, message) =>
  expect(messageOf(clean.replace(good, () => bad))).toMatch(message),
);

test.each([
  "hunter",
  "{ hunter }",
  "{ token: hunter }",
  "{ env: hunter }",
  "[hunter",
  '"hunter\\q"',
  "*hunter",
  "!hunter x",
])("a secret that is written as %s is not repeated", (secret) => {
  const message = messageOf(clean.replace("{ env: TEAMGATE_SECRET_GITHUB }", secret));
  expect(message).toMatch(/^org.yaml:1[12]:/);
  expect(message).not.toContain("hunter");
});

test("prose keeps its no-break spaces, and names their joiners", () => {
  const { org, units } = read("version: 1\norg:\n  name: Acme\u00a0AG\nunits:\n  👩\u200d💻:");
  expect([org.name, Object.keys(units)]).toEqual(["Acme\u00a0AG", ["👩\u200d💻"]]);
});

test("aliases work, within a bound", () => {
  expect(read("version: 1\nagents:\n  a: &a { units: [eng] }\n  b: *a").agents.b).toEqual({ units: ["eng"] });
  const levels = Array.from({ length: 12 }, (_, n) => `l${n + 1}: &l${n + 1} [${`*l${n},`.repeat(9)}]`);
  expect(messageOf(`l0: &l0 x\n${levels.join("\n")}`)).toContain("Aliases may add at most");
});

test("short and empty values are written on their key's line", () => {
  const text = writeOrgFile({ version: 1, units: { eng: {} }, agents: { bot: { units: ["eng"] } }, groups: {} }, "s");
  expect(text).toContain("\nunits:\n  eng: {}\n\nagents:\n  bot:\n    units: [eng]\n\ngroups: {}\n");
});

test("whatever is written is read back the same", async () => {
  const odd = fc.constantFrom(
    "no",
    "007",
    "1e3",
    "null",
    "~",
    "<<",
    "*",
    "a: b",
    "#",
    "“a”",
    "a\u00a0b",
    " a",
    "a\nb",
    "a\r\n",
  );
  const text = fc.oneof(odd, fc.string({ unit: "binary", minLength: 1 }), fc.string({ minLength: 1 }));
  const key = text.filter((it) => it !== "__proto__");
  await fc.assert(
    fc.property(key, text, text, (name, tool, condition) => {
      const content = {
        version: 1,
        agents: { [name]: { units: ["eng"], allowlist: { github: [tool, condition] } } },
        rules: [{ server: "*", agent: name, tool, condition, action: "deny" }],
      };
      expect(read(writeOrgFile(content, "schema.json"))).toEqual(content);
    }),
    { seed: 9, numRuns: 150 },
  );
});
