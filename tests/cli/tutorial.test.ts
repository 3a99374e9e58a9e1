import { readFile, stat, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { tempDir } from "@teamgate/testkit";
import { runToEnd, startServing, teamgate } from "@teamgate/testkit/system";
import { expect, onTestFinished, test } from "vitest";

const everything = createRequire(join(import.meta.dirname, "../../packages/testkit/")).resolve(
  "@modelcontextprotocol/server-everything/dist/index.js",
);

test("the commands of docs/first-gateway.md do what the page says", { timeout: 300_000 }, async () => {
  const page = await readFile(join(import.meta.dirname, "../../docs/first-gateway.md"), "utf8");
  const blocks = [...page.matchAll(/```sh\n(.*?)\n```(?:\n\n```text\n(.*?)\n```)?/gs)];
  expect(blocks.length).toBeGreaterThan(8);

  // The page's commands run as they are. Only ports differ, and `npx` starts the installed package.
  const home = await tempDir();
  const script = (name: string, line: string) => writeFile(join(home, name), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  await script("teamgate", `exec '${teamgate.join("' '")}' "$@"`);
  await script("npx", `exec '${process.execPath}' '${everything}'`);
  const env = {
    HOME: home,
    XDG_DATA_HOME: undefined,
    PATH: `${home}:${process.env.PATH}`,
    TEAMGATE_JSON: "true",
    TEAMGATE_EDGE_PORT: "0",
    TEAMGATE_CONTROL_PORT: "0",
    TEAMGATE_BRIDGE_JSON: "true",
    TEAMGATE_BRIDGE_PORT: "0",
  };

  let directory = "cd";
  let bridgeUrl = "";
  for (const [, commands, shown] of blocks) {
    if (/^teamgate (up|bridge)\b/.test(commands)) {
      const served = await startServing(["/bin/sh", "-c", `${directory} && exec ${commands}`], env);
      onTestFinished(async () => void (await served.stop()));
      bridgeUrl = served.ready.url;
      continue;
    }
    if (commands.startsWith("alias ")) continue;
    const lines = `${directory}\n${commands.replace("http://127.0.0.1:7422/mcp", bridgeUrl)}`;
    const { code, stdout, stderr } = await runToEnd(["/bin/sh", "-ec", lines], { env });
    if (shown === undefined) expect(code, `${commands}\n${stderr}`).toBe(0);
    else expect(stdout + stderr, commands).toContain(shown);
    directory = /cd \S+/.exec(commands)?.[0] ?? directory;
  }
  expect((await stat(join(home, "teamgate-tutorial/bridge.token"))).mode & 0o777).toBe(0o600);
});

test("a bridge keeps its token across restarts, and ignores the gateway's variables", async () => {
  const dataDir = await tempDir();
  const env = { TEAMGATE_DATA_DIR: dataDir, TEAMGATE_TOKEN_FILE: join(dataDir, "admin.token") };
  const tokens = [];
  for (const _ of [1, 2]) {
    const bridge = await startServing(
      [...teamgate, "bridge", "--json", "--port", "0", "--", process.execPath, everything],
      env,
    );
    tokens.push(await readFile(bridge.ready.tokenFile, "utf8"));
    expect(bridge.ready.tokenFile).toContain(join(dataDir, "bridges"));
    expect(await bridge.stop()).toBe(0);
  }
  expect(tokens).toEqual([expect.stringMatching(/^tgb_/), tokens[0]]);
});
