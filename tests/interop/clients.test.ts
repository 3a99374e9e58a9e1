import { randomUUID } from "node:crypto";
import { cp, glob } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CompactMode, Direction, HeldCallStatus, InspectionAction, PolicyAction, UnitRole } from "@teamgate/api";
import { bindServer, eventually, SensitiveValues, startUpstream, until, Visitor } from "@teamgate/testkit";
import { startIdentityProvider } from "@teamgate/testkit/identity-provider";
import { startSystem } from "@teamgate/testkit/system";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { say, scriptedServer } from "../protocol/scripted-server.ts";
import { petsDocument, startApi } from "../rest/pets.ts";
import { clients } from "./clients.ts";
import { createHome } from "./home.ts";
import { converse } from "./model.ts";

// The clients run side by side, since each spends most of its time waiting on a held call.
vi.setConfig({ maxConcurrency: clients.length, testTimeout: 300_000 });
const step = (name, run) => test(name, { concurrent: false }, run);
const secret = "made-up-secret-of-the-team";

/** A client's stored tokens as they are after an hour: past their time, and refused by the gateway. */
const expired = (stored) =>
  stored
    .replace(/("expires_?at": *)\d+/gi, (_, key) => `${key}1`)
    .replace(/("access_?token": *"[^"]+)\.[^".]+"/gi, '$1.AAAA"');

const accessTokenIn = (stored) => /"access_?token": *"([^"]+)"/i.exec(stored)[1];

/** An MCP App: a tool with a view and an output schema, and one that only the view may call. */
const chart = {
  tools: {
    draw: ({ answer }) => answer({ ...say('{"bars":31}'), structuredContent: { bars: 31 } }),
    zoom: ({ answer }) => answer(say("Zoomed")),
  },
  definitions: {
    draw: {
      outputSchema: { type: "object", properties: { bars: { type: "number" } }, required: ["bars"] },
      _meta: { ui: { resourceUri: "ui://chart/view.html" } },
    },
    zoom: { _meta: { ui: { visibility: ["app"] } } },
  },
};

/** Results that are long enough to stream. The padding is white space, since clients cut long texts short. */
const leaked = new SensitiveValues("interop").fill("ghp_<b36>").value;
const padding = " ".repeat(300_000);
const streamed = ({ answer }) =>
  answer(`{${padding}"content":[{"type":"text","text":"The key is ${leaked}."}]${padding}}`);
const files = {
  tools: {
    open: streamed,
    dump: streamed,
    dump_clean: ({ answer }) => answer(`{${padding}"content":[{"type":"text","text":"All clear."}]}`),
  },
};

describe.concurrent.each(clients)("$name", (client) => {
  const closers = [];
  const homes = [];
  let system, upstream, api, unitId, serverId, url, apiKey, conversation;

  const newHome = async () => homes[homes.push(await createHome()) - 1];
  const talk = (home, key?) => converse((modelUrl) => client.start(home, { url, key }, modelUrl));
  const runsOf = (marker) => upstream.calls.filter((call) => call.arguments.marker === marker);
  const guardrail = (tool, action, condition?) =>
    system.admin.policies.setToolPolicy({ serverId, tool, action, condition });
  const pendingCall = async () =>
    (await system.admin.heldCalls.listHeldCalls({ status: HeldCallStatus.PENDING })).heldCalls[0];
  const approve = ({ id }) => system.admin.heldCalls.approveHeldCall({ heldCallId: id });

  /** The call must run once, with the team's secret, and its result must reach the model. */
  async function expectToRun(tool, by = conversation, marker = randomUUID()) {
    expect(await by.call(`shop__${tool}`, { marker })).toContain(marker);
    expect(runsOf(marker)).toMatchObject([{ tool, secret }]);
  }

  /** The call must not run. Gives what the model is told. */
  async function refusalOf(tool, args = {}) {
    const marker = randomUUID();
    const told = await conversation.call(`shop__${tool}`, { marker, ...args });
    expect(runsOf(marker)).toEqual([]);
    return told;
  }

  beforeAll(async () => {
    // The wait is the default one. Claude Code's own client document would be fetched from its maker's site.
    system = await startSystem({ args: ["--refuse-client-documents"], env: { TEAMGATE_HOLD_WAIT_MS: undefined } });
    upstream = await startUpstream({ era: "dual", tools: ["read", "order", "pay", "wipe"] });
    closers.push(system.stop, upstream.close);
    unitId = (await system.admin.orgs.createUnit({ name: "eng" })).unit.id;
    url = `${system.edgeUrl}/mcp/team/${unitId}`;
    ({ serverId } = await bindServer(system.admin, { name: "shop", url: upstream.url, unitId, secret }));
    await guardrail("wipe", PolicyAction.DENY);
    await guardrail("read", PolicyAction.DENY, "has(args.all)");
    await guardrail("pay", PolicyAction.REQUIRE_APPROVAL);
    await system.admin.budgets.setBudget({
      calls: 1,
      windowSeconds: 86_400,
      scope: { case: "unitId", value: unitId },
      tool: "order",
    });
    const app = await scriptedServer("legacy", chart, (close) => closers.push(close));
    const bound = await bindServer(system.admin, { name: "chart", url: app.url, unitId });
    await system.admin.policies.setToolPolicy({
      serverId: bound.serverId,
      tool: "draw",
      action: PolicyAction.DENY,
      condition: "has(args.all)",
    });
    api = await startApi();
    closers.push(api.close);
    const document = JSON.stringify(petsDocument());
    await bindServer(system.admin, { name: "pets", url: api.base, unitId, secret, document });
    const leaky = await scriptedServer("legacy", files, (close) => closers.push(close));
    const ofFiles = await bindServer(system.admin, { name: "files", url: leaky.url, unitId });
    const looking = { serverId: ofFiles.serverId, detectors: ["secrets"], direction: Direction.RESULTS };
    await system.admin.inspections.setInspection({ ...looking, action: InspectionAction.REDACT });
    await system.admin.inspections.setInspection({ ...looking, tool: "dump*", action: InspectionAction.BLOCK });
    ({ apiKey } = await system.admin.agents.registerAgent({ name: "builder", unitIds: [unitId] }));
    conversation = await talk(await newHome(), apiKey);
  }, 300_000);

  afterAll(async () => {
    await Promise.all(homes.map((home) => home.close()));
    await Promise.all(closers.map((close) => close()));
  });

  step("offers its model the team's tools, and not the denied one", async () => {
    const offered = (await conversation.tools()).flatMap((name) => /shop__(\w+)$/.exec(name)?.[1] ?? []);
    expect(offered.sort(), conversation.program.output()).toEqual(["order", "pay", "read"]);
  });

  step("calls a tool", () => expectToRun("read"));

  step("calls a REST API, and tells its model of an HTTP error", async () => {
    const body = { name: randomUUID(), parent: { parent: { name: "Rex" } } };
    expect(await conversation.call("pets__addPet", { body })).toContain(body.name);
    api.answer = (response) => response.writeHead(404).end("No pets today.");
    expect(await conversation.call("pets__listPets", { page_size: 2 })).toMatch(/HTTP 404.*No pets today/s);
    expect(api.requests).toMatchObject([
      { method: "POST", url: "/v1/pets", body: JSON.stringify(body), headers: { authorization: `Bearer ${secret}` } },
      { method: "GET", url: "/v1/pets?page%5Bsize%5D=2" },
    ]);
  });

  step("gets a redacted key from a streamed result, and understands one that is blocked half-way", async () => {
    expect(await conversation.call("files__open", {})).toContain("The key is [redacted:secrets].");
    expect(await conversation.call("files__dump_clean", {})).toContain("All clear.");
    expect(await conversation.call("files__dump", {})).toContain("its reply was withheld");
  });

  step("tells its model that a budget is spent", async () => {
    await expectToRun("order");
    expect(await refusalOf("order")).toContain("over the limit of 1 call per day");
  });

  step("tells its model that a guardrail refused the arguments", async () => {
    expect(await refusalOf("read", { all: true })).toContain("denied by a guardrail on its arguments");
  });

  step("takes both a result and a refusal from a tool with an output schema", async () => {
    expect(await conversation.call("chart__draw", {})).toMatch(/bars\W+31/);
    expect(await conversation.call("chart__draw", { all: true })).toContain("denied by a guardrail on its arguments");
  });

  step("does not offer its model a tool that is only for an app", async () => {
    expect((await conversation.tools()).filter((name) => name.includes("chart__"))).toEqual([
      expect.stringMatching(/chart__draw$/),
    ]);
  });

  step("waits on a held call, and gets its result", async () => {
    // On a busy machine the gateway's wait may end before the approval. Then another call is tried.
    await eventually(async () => {
      const running = expectToRun("pay");
      await Promise.allSettled([running, until("a call is held", pendingCall).then(approve)]);
      await running;
    });
  });

  step("outlasts the gateway's wait, gives its model the link, and runs the call once it is approved", async () => {
    const marker = randomUUID();
    const told = await conversation.call("shop__pay", { marker });
    const held = await pendingCall();
    expect(told).toContain("has not run yet");
    expect(told).toContain(`/held-calls/${held.id}`);
    expect(runsOf(marker)).toEqual([]);
    await approve(held);
    await expectToRun("pay", conversation, marker);
  });

  /** Claude Code backs off between its tries to connect again, and meanwhile refuses calls without sending them. */
  const reconnecting = {
    async call(...args) {
      for (let left = 30; ; left--) {
        const told = await conversation.call(...args);
        if (left === 0 || !told.includes("is not connected")) return told;
        await sleep(1000);
      }
    },
  };

  step(`rides out a restart ${client.listsAtEachTurn ? "after" : "during"} the wait on a held call`, async () => {
    const marker = randomUUID();
    const telling = conversation.call("shop__pay", { marker });
    const held = await until("a call is held", pendingCall);
    if (client.listsAtEachTurn) await telling;
    await Promise.allSettled([telling, system.restart()]);
    expect(await telling).toContain("has not run yet");
    await approve(held);
    await expectToRun("pay", reconnecting, marker);
  });

  step("rides out a kill -9", async () => {
    await system.kill();
    await system.restart();
    await expectToRun("read", reconnecting);
    expect(await conversation.end(), conversation.program.output()).toBe(0);
  });

  let signedIn;
  step("signs in as a person, and calls", async () => {
    const { identity, audit } = system.admin;
    const idp = await startIdentityProvider({ redirectUris: [(await identity.getIdentityProvider({})).redirectUri] });
    closers.push(idp.close);
    await identity.setIdentityProvider({ ...idp, confirmReset: true });
    await identity.setGroupMapping({
      group: "engineers",
      role: { case: "unit", value: { unitId, role: UnitRole.MEMBER } },
    });
    idp.accounts.set("ann", { preferred_username: "ann", groups: ["engineers"] });

    signedIn = await newHome();
    const { program, end } = await converse((modelUrl) => client.signIn(signedIn, { url }, modelUrl));
    const address = await eventually(async () => {
      const [opened] = await signedIn.opened();
      if (!program.ended()) expect(opened, program.output()).toBeDefined();
      return opened;
    });
    expect(address, program.output()).toBeDefined();
    const login = await new Visitor(system.controlUrl, idp.issuer).open(address);
    const consent = await login.submit({ subject: "ann" });
    expect(consent.text).toContain("act as you?");
    const { url: callback } = await consent.submit({ answer: "allow" });
    expect(["127.0.0.1", "localhost"]).toContain(callback.hostname);
    await fetch(callback, { redirect: "manual" });
    // Gemini CLI signs in as it starts a conversation. The others end without one.
    await end().catch(() => {});
    expect(await program.exit, program.output()).toBe(0);

    const asPerson = await talk(signedIn);
    await expectToRun("read", asPerson);
    expect(await asPerson.end(), asPerson.program.output()).toBe(0);
    await eventually(async () => {
      const { records } = await audit.listCallRecords({ filter: { tool: "read" } });
      expect(records.map(({ agentName }) => agentName)).toContainEqual(expect.stringContaining("ann"));
    });
  });

  step("goes on in two processes that refresh with the same token", async () => {
    const [file] = await Array.fromAsync(glob(client.tokenFile, { cwd: signedIn.dir }));
    const other = await newHome();
    await cp(signedIn.path(dirname(file)), other.path(dirname(file)), { recursive: true, verbatimSymlinks: true });
    // In the second round, each uses the token that it got in the first.
    for (const home of [signedIn, other, signedIn, other]) {
      const before = await home.read(file);
      await home.write(file, expired(before));
      const asPerson = await talk(home);
      await expectToRun("read", asPerson);
      expect(await asPerson.end(), asPerson.program.output()).toBe(0);
      expect(accessTokenIn(await home.read(file))).not.toBe(accessTokenIn(before));
    }
    expect([await signedIn.opened(), await other.opened()]).toEqual([[expect.any(String)], []]);
  });

  step("finds and calls a tool in compact mode", async () => {
    await system.admin.compactMode.setCompactMode({ scope: { case: "unitId", value: unitId }, mode: CompactMode.ON });
    const [compact, marker] = [await talk(await newHome(), apiKey), randomUUID()];
    expect(await compact.call("search_tools", { query: "read" })).toContain("shop__read");
    expect(await compact.call("call_tool", { name: "shop__read", arguments: { marker } })).toContain(marker);
    expect(runsOf(marker)).toMatchObject([{ tool: "read", secret }]);
    expect(await compact.end(), compact.program.output()).toBe(0);
  });

  step("has asked for no other host", async () => {
    for (const home of homes) expect(await home.otherHosts()).toEqual([]);
  });
});
