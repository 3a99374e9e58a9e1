import { randomUUID } from "node:crypto";
import { Secret } from "@teamgate/secret";
import { startRedis } from "@teamgate/testkit";
import { pino } from "pino";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { MemoryStore } from "../src/sessions/memory-store.ts";
import { RedisStore } from "../src/sessions/redis-store.ts";
import { eventually } from "./scripted-control.ts";

const redis = await startRedis();
afterAll(redis.stop);
const logger = pino({ level: "silent" });
const defaults = { sessionIdleMs: 600_000, maxSessionsPerAgent: 2 };

describe.each(["memory", "Redis"])("the %s store", (kind) => {
  /** Two edges' stores, and sessions of one new agent. */
  async function setUp(limits = defaults) {
    const memory = new MemoryStore(limits);
    const connect = () => (kind === "memory" ? memory : RedisStore.connect(new Secret(redis.url), limits, logger));
    const [one, two] = [await connect(), await connect()];
    onTestFinished(() => Promise.all([one.close(), two.close()]));
    const agentId = randomUUID();
    const [a, b, c] = ["a", "b", "c"].map((id) => ({ agentId, id }));
    return { one, two, a, b, c };
  }

  test("keeps a session for its agent only, and does not overwrite it", async () => {
    const { one, two, a } = await setUp();
    await one.create(a, { client: "é\n" });
    await two.create(a, { client: "other", more: "" });
    expect(await two.read(a, true)).toEqual({ client: "é\n", more: "" });
    expect(await two.read({ ...a, agentId: randomUUID() }, true)).toBeUndefined();
  });

  test("lets one of several swaps win", async () => {
    const { one, two, a } = await setUp();
    await one.create(a, { client: "c" });
    const found = await Promise.all([one.swap(a, "link", undefined, "1"), two.swap(a, "link", undefined, "2")]);
    const { link } = await one.read(a, false);
    expect(found.toSorted()).toEqual([link, undefined]);
    expect(await one.swap(a, "link", link, "")).toBe(link);
    expect(await one.swap(a, "link", undefined, "no")).toBe("");
    expect(await one.swap(a, "link", "", undefined)).toBe("");
    expect(await two.read(a, false)).toEqual({ client: "c" });
  });

  test("removes a session once and for good", async () => {
    const { one, two, a } = await setUp();
    await one.create(a, { client: "c" });
    expect((await Promise.all([one.remove(a), two.remove(a)])).toSorted()).toEqual([{ client: "c" }, undefined]);
    await one.swap(a, "link", undefined, "late");
    expect(await two.read(a, true)).toBeUndefined();
  });

  test("names the least recently used sessions past an agent's cap", async () => {
    const { one, two, a, b, c } = await setUp();
    expect([await one.create(a, { n: "a" }), await one.create(b, { n: "b" })]).toEqual([[], []]);
    expect(await one.create({ ...c, agentId: randomUUID() }, { n: "c" })).toEqual([]);
    await two.read(a, true);
    await two.read(b, false);
    expect(await one.create(c, { n: "c" })).toEqual(["b"]);
    await one.remove(b);
    expect(await one.create(c, { n: "c" })).toEqual([]);
  });

  test("expires a session that is not used, and stops counting it", async () => {
    const { one, a, b, c } = await setUp({ ...defaults, sessionIdleMs: 1000 });
    for (const session of [a, b]) await one.create(session, { n: session.id });
    await eventually(async () =>
      expect([await one.read(a, true), await one.read(b, false)]).toEqual([{ n: "a" }, undefined]),
    );
    await eventually(async () =>
      expect([await one.read(a, true), await one.create(c, { n: "c" })]).toEqual([{ n: "a" }, []]),
    );
  });

  test("gives a claim to the first, for its time", async () => {
    const { one, two, a } = await setUp();
    expect([await one.claim(a.agentId, "1", 1000), await two.claim(a.agentId, "2", 1000)]).toEqual([true, false]);
    expect(await two.recall(a.agentId)).toBe("1");
    await eventually(async () => expect(await two.recall(a.agentId)).toBeUndefined());
  });

  test("delivers a channel's messages in order, and says when nobody listens", async () => {
    const { one, two } = await setUp();
    const [heard, elsewhere] = [[], []];
    await two.subscribe("news", (message) => heard.push(message));
    await two.subscribe("other", (message) => elsewhere.push(message));
    expect(await Promise.all([one.publish("news", "1"), one.publish("void", "2"), one.publish("news", "3")])).toEqual([
      true,
      false,
      true,
    ]);
    await eventually(() => expect(heard).toEqual(["1", "3"]));
    expect(elsewhere).toEqual([]);
  });
});

test("a wrong Redis password is a clear error that does not show it", async () => {
  const url = Object.assign(new URL(redis.url), { password: "canary" }).href;
  const error = await RedisStore.connect(new Secret(url), defaults, logger).catch((caught) => caught);
  expect(error.message).toMatch(/--redis-url.*WRONGPASS/);
  expect(error.message).not.toContain("canary");
});
