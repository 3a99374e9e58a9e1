import { createEgress, loopbackNetworks } from "@teamgate/egress";
import { startUpstream } from "@teamgate/testkit";
import { expect, onTestFinished, test } from "vitest";
import { fetchFor } from "./fetch.ts";

test("an origin that only an issuer's metadata names gets none of the allowed networks", async () => {
  const egress = createEgress({ allowNetworks: loopbackNetworks, env: {} });
  const [approved, named] = await Promise.all([1, 2].map(() => startUpstream({ era: "modern", tools: [] })));
  onTestFinished(() => Promise.all([egress.close(), approved.close(), named.close()]));
  const { fetch } = fetchFor(egress, [approved.url, ""]);
  await fetch(new URL("/keys", approved.url));
  await expect(fetch(named.url)).rejects.toThrow("No admin approved");
  expect([approved.requests.length, named.requests.length]).toEqual([1, 0]);
});
