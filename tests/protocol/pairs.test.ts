import { eras, eventually, startEverything } from "@teamgate/testkit";
import { afterAll, describe, expect, test } from "vitest";
import { startGateway } from "./gateway.ts";
import { meta } from "./raw-client.ts";
import { sdkClient, sdkClients, sdkServer } from "./sdk-peers.ts";

const [gateway, everythingServer] = await Promise.all([startGateway(), startEverything()]);
afterAll(everythingServer.close);
const upstreams = { legacy: await sdkServer("legacy"), modern: await sdkServer("modern") };
const team = await gateway.team(upstreams);
const group = await team.addGroup(...eras);

const everyTeam = await gateway.team({ everything: everythingServer });
const { everything } = everyTeam.servers;

const cases = ["team", "group", "server"].flatMap((route) =>
  (route === "team" ? sdkClients : ["1.x", "2.x 2026-07-28"]).flatMap((kind) =>
    eras.map((era) => ({ route, kind, era })),
  ),
);

test.each(cases)("the $kind client has all of a $era server on the $route route", async ({ route, kind, era }) => {
  const server = team.servers[era];
  const { client, call, notices, modern } = await sdkClient(
    kind,
    { team: team.url, group, server: server.url }[route],
    team.token,
  );
  const name = (raw: string) => (route === "server" ? `${era}_${raw}` : server.tool(`${era}_${raw}`));
  const uri = (raw: string) => (route === "server" ? raw : `${server.name}+${raw}`);

  const { tools } = await client.listTools();
  expect(tools).toHaveLength(route === "server" ? 5 : 10);
  expect((await call({ name: name("where"), arguments: { region: "Zürich" } })).content[0].text).toBe("Zürich");
  const { structuredContent } = await call({ name: name("primes") });
  expect(structuredContent).toEqual(modern && era === "modern" ? [2, 3] : { result: [2, 3] });

  expect((await call({ name: name("ask") })).content[0].text).toBe("Ada Roses file:///home");

  const [link] = (await call({ name: name("link") })).content;
  expect(link.type).toBe(kind.endsWith("03-26") && era === "modern" ? "text" : "resource_link");
  const note = uri("notes://by-id/7");
  expect((await client.readResource({ uri: link.uri ?? JSON.parse(link.text).uri })).contents).toEqual([
    { uri: note, text: `${era} notes://by-id/7` },
  ]);
  expect((await client.listResources()).resources).toContainEqual({ name: "readme", uri: uri("file:///readme.md") });
  const template = uri("notes://by-id/{id}");
  expect((await client.listResourceTemplates()).resourceTemplates).toContainEqual({
    name: "note",
    uriTemplate: template,
  });

  expect((await client.listPrompts()).prompts.map((prompt) => prompt.name)).toContain(name("greet"));
  const { messages } = await client.getPrompt({ name: name("greet"), arguments: { who: "Ada" } });
  expect(messages[0].content.resource).toEqual({ uri: uri("file:///readme.md"), text: "Ada" });
  const complete = async (ref, argument: string) =>
    (await client.complete({ ref, argument: { name: argument, value: "" } })).completion.values;
  expect(await complete({ type: "ref/prompt", name: name("greet") }, "who")).toEqual(["Ada"]);
  expect(await complete({ type: "ref/resource", uri: template }, "id")).toEqual(["7"]);

  // The tool logs, reports progress, and then runs until it is cancelled.
  if (!modern) await client.setLoggingLevel("warning");
  const stop = new AbortController();
  const work = { name: name("work"), _meta: modern ? { [meta("logLevel")]: "warning" } : {} };
  await expect(call(work, { signal: stop.signal, onprogress: () => stop.abort("enough") })).rejects.toThrow("enough");
  await eventually(() => expect(upstreams[era].events.pop()).toBe("cancelled"));
  await eventually(() => expect(notices.map(({ params }) => params.data)).toEqual(["loud"]));
});

describe.each(["1.x", "2.x 2026-07-28"])("server-everything through a team, for the %s client", (kind) => {
  async function connect() {
    const sdk = await sdkClient(kind, everyTeam.url, everyTeam.token);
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
  const { client } = await sdkClient("1.x", everything.url, everyTeam.token);
  await client.listTools();
  const messages = await Array.fromAsync(
    client.experimental.tasks.callToolStream({ name: "simulate-research-query", arguments: { topic: "edges" } }),
  );
  expect(messages[0].type).toBe("taskCreated");
  expect(messages.at(-1).result.content[0].text).toContain("Research Report");
  expect((await client.experimental.tasks.listTasks()).tasks).toMatchObject([{ taskId: messages[0].task.taskId }]);
});
