import { expect, test } from "vitest";
import { firstRequestIdAt, newRequestId, timeOfRequest } from "./request-id.ts";

test("request ids are UUIDs of version 7 that keep their time and order, and differ in their random part", () => {
  const times = Array.from({ length: 3000 }, (_, index) => 1_798_888_888_888 + Math.floor(index / 100) * 70_001);
  const ids = times.map((ms) => newRequestId(ms));
  for (const id of ids) expect(id).toMatch(/^[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  expect(ids.map(timeOfRequest)).toEqual(times);
  expect([firstRequestIdAt(times[0]), ...ids].toSorted().slice(1)).toEqual(ids);
  expect(new Set(ids.map((id) => id.slice(19))).size).toBe(ids.length);
});
