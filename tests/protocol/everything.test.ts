import { startEverything } from "@teamgate/testkit";
import { afterAll, describe, expect, test } from "vitest";
import { eventually, startGateway } from "./gateway.ts";
import { sdkClient } from "./sdk-peers.ts";

const [gateway, upstream] = await Promise.all([startGateway(), startEverything()]);
afterAll(upstream.close);
const team = await gateway.team({ everything: upstream });
const { everything } = team.servers;

describe.each(["1.x", "2.x 2026-07-28"])("server-everything through a team, for the %s client", (kind) => {
  async function connect() {
    const sdk = await sdkClient(kind, team.url, team.token);
    const use = async (tool: string, args = {}, options?) => {
      const result = await sdk.call({ name: everything.tool(tool), arguments: args }, options);
      expect(result.isError, JSON.stringify(result)).toBeFalsy();
      return result.content;
    };
    return { ...sdk, use, words: async (tool: string, args = {}) => JSON.stringify(await use(tool, args)) };
  }

  test("asks for input, samples and reads roots", async () => {
    const { words } = await connect();
    expect(await words("get-roots-list")).toContain("file:///home");
    expect(await words("trigger-elicitation-request")).toContain("Ada");
    expect(await words("trigger-sampling-request", { prompt: "Rhyme" })).toContain("Roses");
    expect(await words("trigger-url-elicitation", { url: "http://127.0.0.1/consent" })).toContain("accept");
  });

  test("reports progress, and runs its task-only tool", async () => {
    const { client, use, words } = await connect();
    await client.listTools();
    const steps = [];
    await use(
      "trigger-long-running-operation",
      { duration: 0.2, steps: 4 },
      { onprogress: ({ progress }) => steps.push(progress) },
    );
    expect(steps.slice(0, 3)).toEqual([1, 2, 3]);
    expect(await words("simulate-research-query", { topic: "gateways" })).toContain("Research Report");
  });

  test("links to resources that can be read back, also one that lives only in the session", async () => {
    const { client, use } = await connect();
    const made = await use("gzip-file-as-resource", {
      name: "a.gz",
      data: "data:text/plain,hello",
      outputType: "resourceLink",
    });
    const links = [...(await use("get-resource-links", { count: 2 })), ...made].filter(
      ({ type }) => type === "resource_link",
    );
    expect(links).toHaveLength(3);
    for (const { uri } of links) expect((await client.readResource({ uri })).contents[0].uri).toBe(uri);
  });

  test("sends updates of a resource that is subscribed to", async () => {
    const { client, use, notices, modern } = await connect();
    const [{ uri }] = (await client.listResources()).resources;
    await (modern ? client.listen({ resourceSubscriptions: [uri] }) : client.subscribeResource({ uri }));
    await use("toggle-subscriber-updates");
    await eventually(() =>
      expect(notices).toContainEqual(expect.objectContaining({ params: expect.objectContaining({ uri }) })),
    );
    await use("toggle-subscriber-updates");
    // It announces its conditional tools in each new session, which changes nothing in the catalog.
    expect(notices.map(({ method }) => method)).not.toContain("notifications/tools/list_changed");
  });
});

test("a client runs server-everything's task itself on the server's own route", async () => {
  const { client } = await sdkClient("1.x", everything.url, team.token);
  await client.listTools();
  const messages = await Array.fromAsync(
    client.experimental.tasks.callToolStream({ name: "simulate-research-query", arguments: { topic: "edges" } }),
  );
  expect(messages[0].type).toBe("taskCreated");
  expect(messages.at(-1).result.content[0].text).toContain("Research Report");
  expect((await client.experimental.tasks.listTasks()).tasks).toMatchObject([{ taskId: messages[0].task.taskId }]);
});
