import { expect, test } from "vitest";
import { eras, eventually, startGateway } from "./gateway.ts";
import { meta } from "./raw-client.ts";
import { sdkClient, sdkClients, sdkServer } from "./sdk-peers.ts";

const gateway = await startGateway();
const upstreams = { legacy: await sdkServer("legacy"), modern: await sdkServer("modern") };
const team = await gateway.team(upstreams);
const group = await team.addGroup(...eras);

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
