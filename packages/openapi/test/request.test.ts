import { Secret } from "@teamgate/secret";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ArgumentError, Routes } from "../src/request/index.ts";
import { bodyOf, operation, text } from "./compiled.ts";

const values = ["blue", ["blue", "black"], { R: 100, G: 200 }];
const swagger = { root: { openapi: undefined, swagger: "2.0" } };
const inQuery = (name: string, schema: object = text, more = {}) => ({ name, in: "query", schema, ...more });
const formOf = ({ body, headers }) => new Response(body, { headers }).formData();

// The table "Style Examples" of OpenAPI 3.1.1.
test.each([
  ["path", "simple", false, ["/blue", "/blue,black", "/R,100,G,200"]],
  ["path", "simple", true, ["/blue", "/blue,black", "/R=100,G=200"]],
  ["path", "label", false, ["/.blue", "/.blue,black", "/.R,100,G,200"]],
  ["path", "label", true, ["/.blue", "/.blue.black", "/.R=100.G=200"]],
  ["path", "matrix", false, ["/;c=blue", "/;c=blue,black", "/;c=R,100,G,200"]],
  ["path", "matrix", true, ["/;c=blue", "/;c=blue;c=black", "/;R=100;G=200"]],
  ["query", "form", false, ["/?c=blue", "/?c=blue,black", "/?c=R,100,G,200"]],
  ["query", undefined, undefined, ["/?c=blue", "/?c=blue&c=black", "/?R=100&G=200"]],
  ["query", "spaceDelimited", false, ["/?c=blue", "/?c=blue%20black", "/?c=R%20100%20G%20200"]],
  ["query", "pipeDelimited", false, ["/?c=blue", "/?c=blue%7Cblack", "/?c=R%7C100%7CG%7C200"]],
  ["query", "deepObject", true, ["/?c=blue", "/?c%5B%5D=blue&c%5B%5D=black", "/?c%5BR%5D=100&c%5BG%5D=200"]],
  ["header", "simple", false, ["blue", "blue,black", "R,100,G,200"]],
  ["header", "simple", true, ["blue", "blue,black", "R=100,G=200"]],
  ["cookie", "form", false, ["c=blue", "c=blue,black", "c=R,100,G,200"]],
  ["cookie", "form", true, ["c=blue", "c=blue; c=black", "R=100; G=200"]],
])("a %s parameter of the style %s, explode %s", async (place, style, explode, expected) => {
  const parameters = [{ name: "c", in: place, style, explode, schema: {} }];
  const { request } = await operation(place === "path" ? "/{c}" : "/", { parameters });
  const sent = values.map((c) => request({ c })).map(({ path, headers }) => headers.c ?? headers.cookie ?? path);
  expect(sent).toEqual(expected);
});

test.each(Object.entries({ csv: "a,b", ssv: "a%20b", tsv: "a%09b", pipes: "a%7Cb", multi: "a&c=b" }))(
  "Swagger's collection format %s",
  async (collectionFormat, expected) => {
    const field = { name: "c", type: "array", items: text, collectionFormat };
    const parameters = ["query", "formData"].map((place) => ({ ...field, in: place }));
    const { request } = await operation("/", { parameters }, swagger);
    const c = ["a", "b"];
    expect(request({ c, body: { c } })).toMatchObject({ path: `/?c=${expected}`, body: `c=${expected}` });
  },
);

test("reserved characters, JSON parameters, and the queries of the base and the path", async () => {
  const parameters = [
    inQuery("r", text, { allowReserved: true }),
    { name: "j", in: "query", content: { "application/json": {} } },
  ];
  const { request } = await operation(
    "/a b?list#one",
    { parameters },
    { address: { url: "https://api.test/v1/?t=1" } },
  );
  expect(request({ r: "/a:b&c=d#", j: { a: [1] } }).path).toBe(
    "/v1/a%20b?t=1&list&r=/a:b%26c%3Dd%23&j=%7B%22a%22%3A%5B1%5D%7D",
  );
});

test("numbers keep their digits wherever they go", async () => {
  const parameters = ["path", "query", "header"].map((place) => ({
    name: place,
    in: place,
    schema: { type: "number" },
  }));
  const { request } = await operation("/{path}", { parameters, ...bodyOf("application/json") });
  expect(
    request('{"path":9007199254740993,"query":1.10,"header":1e400,"body":{"n":0.10000000000000000001}}'),
  ).toMatchObject({
    path: "/9007199254740993?query=1.10",
    headers: { header: "1e400" },
    body: '{"n":0.10000000000000000001}',
  });
});

test("names that clash, or that a model's API refuses, get arguments of their own", async () => {
  const parameters = [
    inQuery("id"),
    { name: "id", in: "path" },
    { name: "ID", in: "header" },
    inQuery("body"),
    inQuery("at<"),
    inQuery("page[size]"),
  ];
  const { schema, request } = await operation("/{id}", { parameters, ...bodyOf("application/json") });
  expect(Object.keys(schema.properties)).toEqual([
    "id",
    "query_id",
    "query_body",
    "at_lt",
    "page_size",
    "header_ID",
    "body",
  ]);
  expect(
    request({ id: "a", query_id: "b", query_body: "c", page_size: "d", header_ID: "e", body: { id: "f" } }),
  ).toMatchObject({
    path: "/a?id=b&body=c&page%5Bsize%5D=d",
    headers: { ID: "e" },
    body: '{"id":"f"}',
  });
  const byOwnName = { id: "a", "page[size]": "d", body: 1 };
  expect(request(byOwnName).path).toBe("/a?page%5Bsize%5D=d");
  const conditions = ["args.page_size > 1", 'args["page[size]"] > 1'];
  expect(() => request(byOwnName, { conditions: conditions.slice(0, 1) })).toThrow('must be given as "page_size"');
  expect(() => request(byOwnName, { conditions })).toThrow("by two names");
  expect(() => request({ ...byOwnName, page_size: "e" })).toThrow("given twice");
  // As when `at_lt` is fixed to be left out.
  expect(() => request({ ...byOwnName, at_lt: null, "at<": "e" })).toThrow("given twice");
});

describe("arguments stay arguments", () => {
  test.each(["", ".", "..", "../admin", "a/../../b", "..\\a", "%2e%2e", "%252e%252e%252fa", "..;x", "a/.", "/"])(
    "the path value %j is refused",
    async (id) => {
      const { request } = await operation("/files/{id}/meta", {});
      expect(() => request({ id })).toThrow(ArgumentError);
    },
  );

  test.each([`%${"25".repeat(5)}2e`.repeat(2), "．．／a"])("the disguised step %j is refused", async (id) => {
    const { request } = await operation("/files/{id}/meta", {});
    expect(() => request({ id })).toThrow(ArgumentError);
  });

  test.each([
    ["/pets/{id}", ["mine", "MINE", "mine/", "/mine", "mine;a", "mine?a", "%6dine", "7:sell", ";a", "#"], true],
    ["/pets/{id}", ["7/owner", "7\\owner", "7%2Fowner", "7//owner/", "7;a/owner;b", "7/owner#", "7/toys/8"], true],
    [
      "/pets/{id}",
      ["7", "minefield", "a/b", "7/photos", "group/sub/project", "https://a.test/b?c", "a;b", "5%", "dir/"],
      false,
    ],
    ["/pets/{id}/owner", ["7/toys", "7/toys/8?", "7?"], true],
    ["/pets/{id}/owner", ["mine", "a/b"], false],
    ["/pets/{id}:sell", ["7", "mine"], false],
  ])("in %s the values %j reach another operation: %s", async (path, ids, reaches) => {
    const paths = ["", "/{id}", "/mine", "/{id}:sell", "/{id}/owner", "/{id}/toys/{toy}"];
    const routes = new Routes([...paths.map((it) => `POST /pets${it}`), "GET /pets/{id}/photos", "POST /{kind}/{id}"]);
    const { request } = await operation(path, {});
    for (const id of ids) {
      if (reaches) expect(() => request({ id }, { routes }), id).toThrow("another operation");
      else expect(decodeURIComponent(request({ id }, { routes }).path)).toBe(path.replace("{id}", id));
    }
  });

  test("no value takes the place of a later one", async () => {
    const { request } = await operation("/{a}/in/{team}", {});
    const routes = new Routes(["POST /{a}/in/{team}"]);
    expect(() => request({ a: "7/in/theirs?", team: "ours" }, { routes })).toThrow("another operation");
  });

  test("the matrix style's own semicolon leads nowhere else", async () => {
    const { request } = await operation("/pets/{id}", { parameters: [{ name: "id", in: "path", style: "matrix" }] });
    expect(request({ id: "a b" }, { routes: new Routes(["POST /pets", "POST /pets/{id}"]) }).path).toBe(
      "/pets/;id=a%20b",
    );
  });

  test("a deep object's keys pass for no other parameter", async () => {
    const parameters = [inQuery("filter[project]"), inQuery("filter", {}, { style: "deepObject" })];
    const { request } = await operation("/", { parameters });
    for (const project of ["x", ["x"]]) expect(() => request({ filter: { project } })).toThrow("another parameter");
    expect(request({ filter: { projects: "x" } }).path).toBe("/?filter%5Bprojects%5D=x");
  });

  test.each(["application/x-www-form-urlencoded", "multipart/form-data"])(
    "no field of %s sets another",
    async (type) => {
      const { request } = await operation("/", bodyOf(type, {}, { encoding: { more: { style: "form" } } }));
      for (const rival of [{ more: { project: "x" } }, { "project[0]": "x" }]) {
        expect(() => request({ body: { project: "ours", ...rival } })).toThrow("another field");
      }
      expect(request({ body: { project: "ours", more: { a: 1 }, "b[0]": 1, "b[1]": 2 } }).body).toBeDefined();
    },
  );

  test("no values make other segments or other parameters than the template's", async () => {
    const { request } = await operation("/a/{x}{y}/b", { parameters: [inQuery("q", text, { allowReserved: true })] });
    const piece = fc.constantFrom(".", "/", "\\", "%", "2e", "?", "#", "&", "=", "a", "\r\n", "\ud800", "é", ";");
    const value = fc.string({ unit: piece, maxLength: 4 });
    const property = fc.property(value, value, value, (x, y, q) => {
      try {
        const url = new URL(request({ x, y, q }).path, "https://api.test");
        const whole = x.toWellFormed() + y.toWellFormed();
        expect(url.pathname.split("/").map(decodeURIComponent)).toEqual(["", "a", whole, "b"]);
        expect([...url.searchParams]).toEqual([["q", q.toWellFormed()]]);
      } catch (error) {
        if (!(error instanceof ArgumentError)) throw error;
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  test("none splits a header, or sets one of the gateway's", async () => {
    const headers = [
      "X-Note",
      "X_Api_Key",
      "Authorization",
      "Host",
      "Content-Length",
      "X-HTTP-Method-Override",
      "Cookie",
    ];
    const parameters = [...headers.map((name) => ({ name, in: "header", schema: text })), { name: "c", in: "cookie" }];
    const { schema, request } = await operation(
      "/",
      { parameters },
      { address: { credential: { name: "x-api-key" } } },
    );
    expect(Object.keys(schema.properties)).toEqual(["X-Note", "X_Api_Key", "c"]);
    expect(() => request({ "X-Note": "a\r\nAuthorization: b" })).toThrow("printable ASCII");
    // This tool was pinned before the server's credential moved to that header.
    expect(() => request({ X_Api_Key: "mine" })).toThrow("the gateway sets itself");
    expect(request({ c: "a; session=b" }).headers.cookie).toBe("c=a%3B%20session%3Db");
  });

  test("an object's keys pass for no other parameter", async () => {
    const additions = {
      plainHeaders: [],
      secretHeaders: [],
      secretParameters: [{ name: "key", value: new Secret("s") }],
    };
    const parameters = [inQuery("project"), inQuery("filter", { type: "object" })];
    const { request } = await operation(
      "/",
      { parameters },
      { address: { url: "https://api.test/?tenant=a", additions } },
    );
    for (const key of ["project", "Project", "project[]", "key", "tenant", "_method"]) {
      expect(() => request({ filter: { [key]: "x" } }), key).toThrow(ArgumentError);
    }
    expect(request({ filter: { "a&project": "x" } }).path).toBe("/?tenant=a&a%26project=x");
  });

  test("a value of another type, which a condition would not match, is refused", async () => {
    const parameters = [
      inQuery("name"),
      inQuery("id", { allOf: [{ type: "integer" }] }),
      inQuery("ids", { type: "array", items: { type: "integer" } }),
    ];
    const { request } = await operation("/", { parameters });
    for (const args of [{ name: ["prod"] }, { id: "5" }, { id: 1.5 }, '{"id":5e1}', { ids: ["5"] }, { ids: 5 }]) {
      expect(() => request(args)).toThrow("of the type");
    }
    expect(request({ name: null, id: 5, ids: [6] }).path).toBe("/?id=5&ids=6");
  });

  test("missing, unknown and overlong arguments are named", async () => {
    const { request } = await operation("/", { parameters: [inQuery("q", {}, { required: true })] });
    expect(() => request({})).toThrow('"q" is required');
    expect(() => request({ Q: 1 })).toThrow('"Q" is unknown. This tool takes q');
    expect(() => request({ q: Array(30_000).fill(1) })).toThrow("longer than");
  });
});

describe("bodies", () => {
  test("a form", async () => {
    const encoding = { deep: { style: "deepObject" }, flat: { explode: false } };
    const { request } = await operation(
      "/",
      bodyOf("application/x-www-form-urlencoded", { type: "object" }, { encoding }),
    );
    const sent = request({
      body: { a: "x&y é", list: [1, 2], json: { b: 1 }, deep: { c: [{ d: 1 }] }, flat: [1, 2], no: null },
    });
    expect([...(await formOf(sent))].map((pair) => pair.join(" "))).toEqual([
      "a x&y é",
      "list 1",
      "list 2",
      'json {"b":1}',
      "deep[c][0][d] 1",
      "flat 1,2",
    ]);
    expect(() => request({ body: { _method: "DELETE" } })).toThrow("_method");
    expect(() => request({ body: { list: Array(20_001).fill(1) } })).toThrow("at most 20000 values");
    expect(request({ body: { csv: '",'.repeat(20_001) } }).body).toHaveLength(4 + 6 * 20_001);
  });

  test("multipart, with files", async () => {
    const properties = { files: { type: "array", items: { type: "string", format: "binary" } } };
    const { request } = await operation("/", bodyOf("multipart/form-data", { properties }));
    const files = ["AP8=", "data:image/png;name=a%22b.png;base64,AQI="];
    const form = await formOf(request({ body: { files, 'a"\r\nb': "c", meta: { n: 1 } } }));
    const read = async (file) => [file.name, file.type, [...(await file.bytes())]];
    expect(await Promise.all(form.getAll("files").map(read))).toEqual([
      ["files", "application/octet-stream", [0, 255]],
      ['a"b.png', "image/png", [1, 2]],
    ]);
    expect([form.get('a"\r\nb'), form.get("meta")]).toEqual(["c", '{"n":1}']);
    expect(() => request({ body: { files: ["not base64!"] } })).toThrow('"body.files" must be');
  });

  test("Swagger's file and body parameters", async () => {
    const upload = await operation("/", { parameters: [{ name: "f", in: "formData", type: "file" }] }, swagger);
    expect(await ((await formOf(upload.request({ body: { f: "aGk=" } }))).get("f") as File).text()).toBe("hi");
    const json = await operation(
      "/",
      { parameters: [{ name: "pet", in: "body", schema: { type: "object" } }] },
      swagger,
    );
    expect(json.request({ body: { a: 1 } })).toMatchObject({
      body: '{"a":1}',
      headers: { "content-type": "application/json" },
    });
  });

  test.each([
    ["application/octet-stream", "AP8=", "application/octet-stream", Buffer.from([0, 255])],
    ["image/*", "data:image/gif;base64,AP8=", "image/gif", Buffer.from([0, 255])],
    ["application/xml", "<a/>", "application/xml", "<a/>"],
    ["application/merge-patch+json", { a: null }, "application/merge-patch+json", '{"a":null}'],
    ["*/*", { a: 1 }, "application/json", '{"a":1}'],
  ])("%s", async (declared, body, mediaType, content) => {
    const { request } = await operation("/", bodyOf(declared));
    expect(request({ body })).toMatchObject({ body: content, headers: { "content-type": mediaType } });
  });
});
