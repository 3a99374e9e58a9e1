// Experiments in which one caller or server is far too large, for the benchmark and the fault suite.
import { request as post, type ServerResponse } from "node:http";
import { buffer, text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { PolicyAction, RouteKind, routePath } from "@teamgate/api";
import { bindServer } from "./bound-server.ts";
import { serveOnLoopback } from "./loopback.ts";
import { type System, startSystem } from "./system.ts";
import { until } from "./waiting.ts";

/** What became of one experiment. */
export interface Observed {
  readonly name: string;
  /** The longest hold of the gateway's event loop, in CPU time. */
  readonly stallMs: number;
  /** How many small calls were made meanwhile. */
  readonly smallCalls: number;
  /** Whatever did not end as it should. */
  readonly problems: string[];
}

/** `teamgate up` with a team, and a server that does what each tool's name says. */
export interface Arena {
  readonly system: System;
  /** Three agents each send eight calls of 16 MB to a server that does not answer yet. */
  slowServer(): Promise<Observed>;
  /** Requests and replies of about this size, in each of the shapes that are dearest to read. */
  dearShapes(bytes: number): Promise<Observed[]>;
  /** A server lists a tool with a schema of 30 MB, and is discovered twice. */
  hugeDefinition(): Promise<Observed>;
  stop(): Promise<void>;
}

const secret = "the-arena's-secret-for-its-server";
const resource = '{"uri":"file:///a/path/to/a/file.txt","name":"file.txt"},';
const call = (tool: string, args = "{}", more = ""): string =>
  `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"s__${tool}",${more}"arguments":${args}}}`;
const repeated = (unit: string, bytes: number): string => unit.repeat(bytes / Buffer.byteLength(unit));
const keys = (bytes: number, value = "0"): string =>
  Array.from({ length: bytes / (9 + value.length) }, (_, n) => `"k${n.toString(36)}":${value}`).join();

/** Each shape, with the outcome that is due. */
function shapes(bytes: number): [name: string, body: () => string, due: string][] {
  const many = keys(bytes);
  const items = `{"amount":1,"a":[${repeated("0,", bytes)}0]}`;
  const escapes = `{"a":"${repeated("\\\\u005c%255C", bytes)}"}`;
  const part = call("guarded", `{"amount":1,"a":[${repeated("0,", bytes / 101)}0]}`);
  const reply = (tool: string): string => call(tool, `{"bytes":${bytes}}`);
  return [
    ["top-level keys", () => `{${many}}`, "too_many_keys"],
    ["keys in params", () => call("echo", "{}", `${many},`), "too_many_keys"],
    ["keys in _meta", () => call("echo", "{}", `"_meta":{${many}},`), "request_too_large"],
    ["deep nesting", () => repeated("[", bytes), "json_too_deep"],
    ["keys in arguments", () => call("echo", `{${many}}`), "ok"],
    ["tiny items", () => call("echo", items), "ok"],
    ["nested escapes", () => call("echo", escapes), "ok"],
    ["text beyond ASCII", () => call("echo", `{"a":"${repeated("é世😀 ", bytes)}"}`), "ok"],
    ["a batch under a condition", () => `[${Array(100).fill(part)}]`, "ok"],
    ["a condition beside tiny items", () => call("guarded", items), "ok"],
    ["a quadratic condition", () => call("quadratic", `{"a":[${repeated("0,", 1e4)}0]}`), "denied_by_policy"],
    ["a held call", () => call("held", escapes), "unreviewable_arguments"],
    ["a result of nested escapes", () => reply("escapes"), "ok"],
    ["a structured result of tiny items", () => reply("structured"), "ok"],
    ["a live list of resources", () => '{"jsonrpc":"2.0","id":1,"method":"resources/list"}', "ok"],
    ["an error of nested escapes", () => reply("fails"), "the server's error"],
  ];
}

function outcomeOf(reply: string): string {
  const start = reply.slice(0, 2000);
  if (start.includes('"code":-1,')) return "the server's error";
  return /reason\\?":\\?"(\w+)/.exec(start)?.[1] ?? (start.includes('"result"') ? "ok" : start.slice(0, 200));
}

async function startServer(): Promise<{ url: string; waiting: (() => void)[]; extra: string[]; close(): unknown }> {
  const waiting: (() => void)[] = [];
  const extra: string[] = [];
  const names = ["echo", "guarded", "quadratic", "held", "slow", "escapes", "fails", "structured"];
  const tools = names.map((name) => `{"name":"${name}","inputSchema":{"type":"object"}}`);
  function serve(start: string, response: ServerResponse): void {
    const [id, method, tool, bytes] = [/"id":([^,]+)/, /"method":"(.+?)"/, /"name":"(\w+)"/, /"bytes":(\d+)/].map(
      (pattern) => pattern.exec(start)?.[1],
    );
    const answer = (rest: string): void =>
      void response.writeHead(200, { "content-type": "application/json" }).end(`{"jsonrpc":"2.0","id":${id},${rest}}`);
    const say = (words: string): void => answer(`"result":{"content":[{"type":"text","text":"${words}"}]}`);
    const escapes = repeated("\\\\u005c%255C", Number(bytes ?? 0));
    if (method === "server/discover")
      answer('"result":{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{},"resources":{}}}');
    else if (method === "tools/list") answer(`"result":{"tools":[${[...extra, ...tools]}]}`);
    else if (method === "resources/list") answer(`"result":{"resources":[${repeated(resource, 6e6)}{}]}`);
    else if (tool === "structured") answer(`"result":{"structuredContent":[${repeated("0,", Number(bytes))}0]}`);
    else if (tool === "slow") waiting.push(() => say("ok"));
    else if (tool === "fails") answer(`"error":{"code":-1,"message":"no","data":"${escapes}"}`);
    else say(escapes);
  }
  const listener = await serveOnLoopback((request, response) =>
    buffer(request).then(
      (body) => serve(body.toString("latin1", 0, 300), response),
      () => undefined,
    ),
  );
  return { ...listener, waiting, extra };
}

export async function openArena(): Promise<Arena> {
  const env = { NODE_OPTIONS: `--import=${import.meta.resolve("./stalls-preload.ts")}` };
  const [system, server] = await Promise.all([startSystem({ env }), startServer()]);
  const { admin } = system;
  await admin.orgs.updateOrg({ auditArguments: true });
  const unitId = (await admin.orgs.createUnit({ name: "team" })).unit?.id ?? "";
  const { serverId } = await bindServer(admin, { name: "s", url: server.url, unitId, secret });
  const rule = (tool: string, action: PolicyAction, condition = ""): Promise<unknown> =>
    admin.policies.setToolPolicy({ serverId, tool, action, condition });
  await rule("guarded", PolicyAction.DENY, "args.amount > 500");
  await rule("quadratic", PolicyAction.DENY, "args.a.exists(x, args.a.exists(y, x + y > 0))");
  await rule("held", PolicyAction.REQUIRE_APPROVAL);
  const [bystander = "", ...agents] = await Promise.all(
    ["a", "b", "c", "d"].map(async (name) => (await admin.agents.registerAgent({ name, unitIds: [unitId] })).apiKey),
  );

  const send = (key: string | undefined, body: string | Buffer): Promise<string> =>
    new Promise((resolve) => {
      const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
      const broken = ({ message }: Error): void => resolve(message);
      post(system.edgeUrl + routePath(RouteKind.TEAM, unitId), { method: "POST", headers })
        .on("response", (response) => text(response).then(outcomeOf).then(resolve, broken))
        .on("error", broken)
        .end(body);
    });
  for (const key of [bystander, ...agents]) await send(key, call("guarded", '{"amount":1}'));

  async function observe(name: string, act: () => Promise<(string | false)[]>): Promise<Observed> {
    const logged = system.logs().length;
    const outcomes: string[] = [];
    let acting = true;
    const acted = act()
      .catch(({ message }: Error) => [message])
      .finally(() => (acting = false));
    for (; acting; await sleep(20)) outcomes.push(await send(bystander, call("echo")));
    const failed = new Set(outcomes.filter((it) => it !== "ok").map((it) => `a small call ended with ${it}`));
    const problems = [...(await acted), ...failed].flatMap((it) => (it ? `${name}: ${it}` : []));
    const stalls = system
      .logs()
      .slice(logged)
      .matchAll(/"stallMs":(\d+)/g);
    const stallMs = stalls.reduce((most, [, ms]) => Math.max(most, Number(ms)), 0);
    return { name, stallMs, smallCalls: outcomes.length, problems };
  }

  return {
    system,
    slowServer: () =>
      observe("24 calls of 16 MB to a slow server", async () => {
        const body = Buffer.from(call("slow", `{"a":"${"x".repeat(16e6)}"}`));
        const ended: string[] = [];
        const calls = agents.flatMap((key) =>
          Array.from({ length: 8 }, () => send(key, body).then((it) => ended.push(it))),
        );
        await until("each call is at the server or refused", () => server.waiting.length + ended.length === 24);
        const small = await Promise.all(agents.map((key) => send(key, call("echo"))));
        for (const answer of server.waiting.splice(0)) answer();
        await Promise.all(calls);
        const after = await send(agents[0], call("echo", `{"a":"${"x".repeat(16e6)}"}`));
        return [
          ...[...new Set(ended)].map((it) => it !== "ok" && it !== "edge_busy" && `a large call ended with ${it}`),
          !ended.includes("ok") && "no large call was served",
          small.some((it) => it !== "ok") && `the same agents' small calls ended with ${small}`,
          after !== "ok" && `a large call afterwards ended with ${after}`,
        ];
      }),
    async dearShapes(bytes) {
      const all: Observed[] = [];
      for (const [name, body, due] of shapes(bytes)) {
        const act = async (): Promise<(string | false)[]> => {
          const outcome = await send(agents[0], body());
          return [outcome !== due && `it ended with ${outcome}, and not with ${due}`];
        };
        all.push(await observe(name, act));
      }
      return all;
    },
    hugeDefinition: () =>
      observe("a schema of 30 MB", async () => {
        const properties = keys(30e6, '{"type":"string"}');
        server.extra.push(`{"name":"huge","inputSchema":{"type":"object","properties":{${properties}}}}`);
        const refresh = (): Promise<{ failures: { error: string }[] }> =>
          admin.servers.refreshMCPServerTools({ serverId });
        const failures = [...(await refresh()).failures, ...(await refresh()).failures];
        server.extra.length = 0;
        const { stdout } = await system.cli(["doctor"]);
        return [...failures.map(({ error }) => error), !stdout.includes('"huge"') && "the doctor does not name it"];
      }),
    async stop() {
      await system.stop();
      await server.close();
    },
  };
}
