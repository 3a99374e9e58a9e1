import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { connectClient, tempDir } from "@teamgate/testkit";
import { startServing, startSystem, teamgate } from "@teamgate/testkit/system";
import { expect, onTestFinished, test, vi } from "vitest";

const filesystem = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-filesystem/dist/index.js");

test("a bridged filesystem server works through a team, for clients of both eras", async () => {
  const [files, dataDir, system] = await Promise.all([tempDir(), tempDir(), startSystem()]);
  onTestFinished(() => system.stop());
  const flags = ["--json", "--port", "0", "--data-dir", dataDir];
  const bridge = await startServing([...teamgate, "bridge", ...flags, "--", process.execPath, filesystem, files]);
  onTestFinished(() => bridge.stop());
  const { url, tokenFile } = bridge.ready;

  const unitId = (await system.admin.orgs.createUnit({ name: "docs" })).unit.id;
  const { apiKey } = await system.admin.agents.registerAgent({ name: "writer", unitIds: [unitId] });
  // The commands that the bridge itself suggests, and then a wait for discovery.
  for (const command of [
    ["server", "register", "files", url, "--auth", "bearer", "--unit", "docs"],
    ["credential", "set", "files", "--unit", "docs", "--secret-file", tokenFile],
    ["server", "approve", "files"],
    ["binding", "approve", "files", "docs"],
    ["server", "refresh", "files"],
  ]) {
    const { code, stderr } = await system.cli(command);
    expect(code, stderr).toBe(0);
  }

  for (const era of ["legacy", "modern"]) {
    const client = await connectClient(`${system.edgeUrl}/mcp/team/${unitId}`, apiKey, { era });
    const call = (tool, args) => client.callTool({ name: `files__${tool}`, arguments: args });
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain("files__read_text_file");

    const [path, content] = [join(files, `${era}.txt`), `Grüße\r\nfrom a ${era} client\u2028🙂`];
    await call("write_file", { path, content });
    expect(await readFile(path, "utf8")).toBe(content);
    expect((await call("read_text_file", { path })).content).toEqual([{ type: "text", text: content }]);
    expect((await call("read_text_file", { path: join(files, "absent.txt") })).isError).toBe(true);
    await client.close();
  }

  // Given roots, this server would open them in place of its own directory.
  const elsewhere = await tempDir();
  const rooted = new Client({ name: "rooted", version: "1" }, { capabilities: { roots: { listChanged: true } } });
  const listRoots = vi.fn(() => ({ roots: [{ uri: `file://${elsewhere}` }] }));
  rooted.setRequestHandler("roots/list", listRoots);
  const requestInit = { headers: { authorization: `Bearer ${apiKey}` } };
  await rooted.connect(
    new StreamableHTTPClientTransport(new URL(`${system.edgeUrl}/mcp/team/${unitId}`), { requestInit }),
  );
  for (let round = 0; round < 3; round++) {
    expect(JSON.stringify(await rooted.callTool({ name: "files__list_allowed_directories", arguments: {} }))).toContain(
      files,
    );
    await rooted.sendRootsListChanged();
  }
  expect(listRoots).not.toHaveBeenCalled();
  await rooted.close();

  expect(await bridge.stop()).toBe(0);
  expect(bridge.stdout() + bridge.logs() + system.logs()).not.toContain((await readFile(tokenFile, "utf8")).trim());
});
