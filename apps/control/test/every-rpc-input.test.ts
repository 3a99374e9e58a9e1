import { fromJson, ScalarType, toBinary } from "@bufbuild/protobuf";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { isForEdges, isId, isRead, isTimestamp, leavesOf, requestFor, variants } from "./every-rpc-requests.ts";
import { startStage } from "./every-rpc-stage.ts";

let stage;
let world;

beforeAll(async () => {
  stage = await startStage();
  world = await stage.newWorld();
});
afterAll(() => stage.close());

const encoded = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");

/** Values that no RPC may take for the field. */
function badValues({ field, value }) {
  if (isTimestamp(field)) return ["tomorrow", 7];
  if (field.enum) return [99, -1, "MISSPELT"];
  if (field.scalar === ScalarType.BOOL) return ["yes"];
  if (field.scalar === ScalarType.INT32) return [-1, 2 ** 31 - 1, 1.5];
  if (field.scalar !== ScalarType.STRING) return ["many"];
  if (isId(field)) return ["nonsense", `${value}\n`, `${value.slice(1)}\0`, value.replaceAll("-", "")];
  if (field.name === "page_token") {
    const forged = [[], ["\0"], [7], ["a", "b", "c", "d"]].map((position) => [field.parent.typeName, ...position]);
    return ["!", "\0", "x".repeat(40_000), ...[null, {}, ["teamgate.v1.Other", "1"], ...forged].map(encoded)];
  }
  // The resolver only compares these: a malformed epoch is another epoch, and a malformed token is nobody's.
  if (field.name === "epoch") return [7];
  return [7, "x".repeat(100_000), ...(field.name === "agent_token" ? [] : [`${value}\0`])];
}

/** Values that an RPC may take or refuse, but must not fail on. */
function oddValues({ field, value }) {
  if (isTimestamp(field)) return ["0001-01-01T00:00:00Z", "9999-12-31T23:59:59.999999999Z"];
  if (field.scalar === ScalarType.INT64) return ["-9223372036854775808", "9223372036854775807"];
  if (field.scalar !== ScalarType.STRING) return [];
  if (isId(field)) return ["00000000-0000-0000-0000-000000000000"];
  if (field.name !== "page_token") return ["\ud800", "'\"\\%_{,}😀", "null", "", `${value}\0`];
  const keys = ["", "\ud800", "-1", "9".repeat(30), "2020-13-45", "infinity"];
  const positions = keys.flatMap((key) => [
    [key],
    [key, key],
    [key, world.values.unitId],
    [key, world.values.unitId, "0"],
  ]);
  return positions.map((position) => encoded([field.parent.typeName, ...position]));
}

describe.each(variants.map((variant) => [variant.label, variant]))("%s", (_, variant) => {
  const { method } = variant;

  test("refuses bad input, and changes nothing", () =>
    stage.changingNothing(async () => {
      const request = requestFor(variant, world);
      const call = (body) => stage.call(method, stage.tokenFor(method, world), body);
      const bodies = [
        ...leavesOf(method.input, request).flatMap((leaf) => badValues(leaf).map(leaf.put)),
        { ...request, misspelt: true },
        JSON.stringify(request).slice(0, -1),
        "[]",
        "null",
      ];
      for (const body of bodies) {
        const { code } = (await call(body)).body;
        expect.soft(code, JSON.stringify(body).slice(0, 300)).toBe("invalid_argument");
      }
      const { reason } = await call({});
      expect(reason).toMatch(/^(ok|invalid_request)$/);
      if (isRead(method) || isForEdges(method)) return;
      const { events } = await stage.plane.as(stage.tokenFor(method, world)).audit.listAuditEvents({ pageSize: 1 });
      expect(events).toMatchObject([{ action: method.name, reason: reason === "ok" ? "" : reason }]);
    }));

  test("answers odd input without a fault", async () => {
    const leaves = (place) => leavesOf(method.input, requestFor(variant, place));
    const takesText = leaves(world).some((leaf) => !isId(leaf.field) && oddValues(leaf).length > 0);
    const place = takesText && !isRead(method) ? await stage.scratchWorld() : world;
    const bodies = leaves(place).flatMap((leaf) => oddValues(leaf).map(leaf.put));
    // Only the binary encoding can carry a time outside the years 1 to 9999.
    for (const { localName } of method.input.fields.filter(isTimestamp)) {
      const message = fromJson(method.input, requestFor(variant, place));
      const time = message[localName] ?? message[method.input.field[localName].oneof.localName].value;
      for (const seconds of typeof time === "object" ? [2n ** 62n, -(2n ** 62n), 2n ** 40n] : []) {
        time.seconds = seconds;
        bodies.push(toBinary(method.input, message));
      }
    }
    const before = stage.plane.logs.length;
    for (const body of bodies) await stage.call(method, stage.tokenFor(method, place), body);
    expect(stage.plane.logs.slice(before).filter((line) => JSON.parse(line).level >= 50)).toEqual([]);
  });
});
