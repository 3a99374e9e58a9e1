import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, test } from "vitest";
import { bodyOf, compiled, everything, operation, ref, text } from "./compiled.ts";

const validatorOf = (schema) => new Ajv2020({ strictTypes: false, validateFormats: false }).compile(schema);
const taking = (schema, schemas = {}) =>
  operation("/", bodyOf("application/json", schema), { root: { components: { schemas } } });
const yaml = `openapi: 3.1.0
paths:
  /pets:
    get: {operationId: list}
`;

test("names come from ids, or else from the method and the path, in any order of operations", async () => {
  const paths = [
    ["/b/{id}", { get: { operationId: "find" }, delete: {} }],
    ["/b/id", { delete: {} }],
    ["/a", { get: { operationId: "find" }, put: { operationId: "post_a" }, post: {} }],
  ];
  for (const entries of [paths, paths.toReversed()]) {
    const { operations } = await compiled({ paths: Object.fromEntries(entries) });
    expect(Object.fromEntries(operations.map(({ method, path, name }) => [`${method} ${path}`, name]))).toEqual({
      "GET /a": "find",
      "PUT /a": "post_a",
      "POST /a": expect.stringMatching(/^post_a_\w{8}$/),
      "GET /b/{id}": "find_get_b_id",
      "DELETE /b/id": "delete_b_id",
      "DELETE /b/{id}": expect.stringMatching(/^delete_b_id_\w{8}$/),
    });
  }
});

test("hints come from the method", async () => {
  const { byName } = await compiled({ paths: { "/": { get: {}, post: {}, put: {}, delete: {} } } });
  const hints = Object.values(byName).map(({ name, annotations }) => [name, ...Object.values(annotations)].join());
  expect(hints).toEqual([
    "get,true,false,true",
    "post,false,true,false",
    "put,false,true,true",
    "delete,false,true,true",
  ]);
});

test("an operation that cannot be served has its reason, and costs no other", async () => {
  const { operations, tools } = await compiled({
    paths: {
      "/ok": { get: { responses: { 200: ref("Gone") } }, trace: {}, put: 5 },
      "/a": { get: { parameters: [ref("Gone")] }, put: { parameters: [{ name: "x", in: "body?" }] } },
      "/b": {
        put: bodyOf("application/json", { $ref: "other.json#/A" }),
        post: bodyOf("application/json", ref("Loop")),
      },
      "/c/../admin": { get: {} },
      "/d": { $ref: "#/nowhere" },
    },
    components: { schemas: { Loop: ref("Loop") } },
  });
  expect(tools.map(({ name }) => name)).toEqual(["get_ok"]);
  expect(operations.map(({ problem }) => problem)).toEqual([
    "",
    "TRACE would echo the credential",
    "it is not an object",
    'the reference "#/components/schemas/Gone" points at nothing',
    expect.stringContaining("no place that OpenAPI has"),
    expect.stringContaining("only a document that is registered by its URL"),
    expect.stringContaining("leads back to itself"),
    "its path has . or .. as a step",
    'the reference "#/nowhere" points at nothing',
  ]);
});

test("operations are picked by tag, method and pattern, up to the limits", async () => {
  const item = (tag) => ({ get: { tags: [tag] }, post: { tags: [tag] } });
  const document = { paths: { "/pets": item("pets"), "/pets/x": item("pets"), "/users": item("users") } };
  const picked = async (pick) => Object.keys((await compiled(document, { pick: { ...everything, ...pick } })).byName);
  expect(await picked({ tags: ["pets"], methods: ["GET"] })).toEqual(["get_pets", "get_pets_x"]);
  expect(await picked({ patterns: ["/users*", "get_*"], except: ["/pets/*"] })).toEqual([
    "get_pets",
    "get_users",
    "post_users",
  ]);
  for (const limit of [{ maxTools: 2 }, { maxTotalBytes: 700 }]) {
    const { tools, operations } = await compiled(document, limit);
    expect([tools.length, operations[5].problem]).toEqual([2, expect.stringContaining("Pick fewer")]);
  }
});

describe("input schemas", () => {
  test("are JSON Schema 2020-12, whatever the dialect", async () => {
    const properties = {
      id: { type: "integer", readOnly: true },
      n: { type: "number", minimum: 1, exclusiveMinimum: true, nullable: true, xml: {}, "x-a": 1, maxLength: "5" },
      s: { type: "string", pattern: "^(?i)a\\Z", enum: [1, "a"], example: "a", required: true },
      list: { type: "array" },
      other: { nullable: true, allOf: [ref("Small")] },
    };
    const { schema } = await taking({ type: "object", required: ["id"], properties }, { Small: text });
    expect(schema.properties.body).toEqual({
      type: "object",
      required: ["s"],
      properties: {
        n: { type: ["number", "null"], exclusiveMinimum: 1 },
        s: { type: "string", enum: ["1", "a"], examples: ["a"] },
        list: { type: "array", items: {} },
        other: { anyOf: [text, { type: "null" }] },
      },
    });
    expect(validatorOf(schema)({ body: { s: "a", other: null } })).toBe(true);
  });

  test("keep the digits of numbers, from JSON and from YAML", async () => {
    const flow =
      '{"openapi": "3.0.0", "paths": {"/": {"get": {"parameters": [{"name": "n", "in": "query", "schema": {"maximum": 9223372036854775807}}]}}}}';
    for (const document of [flow, `---\n${flow}`]) {
      expect((await compiled(document)).tools[0].json).toContain('"maximum":9223372036854775807');
    }
  });

  test("hold recursive schemas by reference", async () => {
    const Node = { type: "object", properties: { name: text, children: { type: "array", items: ref("Node") } } };
    const { schema } = await taking(ref("Node"), { Node });
    const validate = validatorOf(schema);
    const nested = (name) => ({ body: { children: [{ children: [{ name }] }] } });
    expect([validate(nested("a")), validate(nested(1)), schema.properties.body.type]).toEqual([true, false, "object"]);
  });

  test("say which value of a discriminator chooses each option", async () => {
    const discriminator = { propertyName: "kind", mapping: { cat: "#/components/schemas/Cat" } };
    const { schema } = await taking({ oneOf: [ref("Cat"), ref("Dog")], discriminator }, { Cat: {}, Dog: {} });
    expect(["cat", "Dog", "Cat"].map((kind) => validatorOf(schema)({ body: { kind } }))).toEqual([true, true, false]);
  });

  test("tell apart options that inherit one list of a discriminator's values", async () => {
    const Base = { properties: { kind: { enum: ["Cat", "Dog"] } } };
    const schemas = { Base, Cat: { allOf: [ref("Base")] }, Dog: { allOf: [ref("Base")] } };
    const { schema } = await taking(
      { oneOf: [ref("Cat"), ref("Dog")], discriminator: { propertyName: "kind" } },
      schemas,
    );
    expect(validatorOf(schema)({ body: { kind: "Cat" } })).toBe(true);
  });

  test("stay small where inlining references or aliases would double them at each level", async () => {
    const levels = Array.from({ length: 60 }, (_, n) => n);
    const schemas = levels.map((n) => [
      `S${n}`,
      n < 59 ? { properties: { a: ref(`S${n + 1}`), b: ref(`S${n + 1}`) } } : text,
    ]);
    expect(JSON.stringify((await taking(ref("S0"), Object.fromEntries(schemas))).schema).length).toBeLessThan(5000);
    const anchors = levels.map(
      (n) => `x-${n + 1}: &s${n + 1} {allOf: [*s${n}, *s${n}], default: [*s${n}, *s${n}], items: *s${n}}`,
    );
    const aliased = `x-0: &s0 {type: string}\n${anchors.join("\n")}\n${yaml.replace("list", "list, parameters: [{name: q, in: query, schema: *s60}]")}`;
    expect((await compiled(aliased)).tools[0].json.length).toBeLessThan(20_000);
  });

  test("outline the far levels where every schema leads to all others", async () => {
    const linked = (n) =>
      Object.fromEntries([1, 2, 3, 4].map((step) => [`p${step}`, ref(`S${(4 * n + step) % 3000}`)]));
    const schemas = Array.from({ length: 3000 }, (_, n) => [
      `S${n}`,
      { type: "object", description: "d".repeat(200), properties: linked(n) },
    ]);
    const { schema } = await taking(ref("S1"), Object.fromEntries(schemas));
    expect(JSON.stringify(schema).length).toBeLessThan(64_000);
    const nested = (depth) => (depth ? { p1: nested(depth - 1) } : {});
    expect([validatorOf(schema)({ body: nested(30) }), validatorOf(schema)({ body: { p1: 5 } })]).toEqual([
      true,
      false,
    ]);
  });
});

test("references are loaded from the document's own origin alone, each file once", async () => {
  const files = {
    "https://docs.test/v1/parts/a.yaml": "A: {properties: {b: {$ref: '../b.json'}, again: {$ref: '#/A'}}}",
    "https://docs.test/v1/b.json": '{"type": "integer"}',
  };
  const asked = [];
  const load = async (url) => files[asked[asked.push(url) - 1]] ?? Promise.reject(new Error("it answered HTTP 404"));
  const references = [
    "parts/a.yaml#/A",
    "/v1/parts/a.yaml#/A",
    "https://other.test/a",
    "//docs.test:444/a",
    "file:///a",
    "gone",
  ];
  const paths = Object.fromEntries(
    references.map(($ref, n) => [`/${n}`, { put: bodyOf("application/json", { $ref }) }]),
  );
  const { operations, byName } = await compiled({ paths }, {}, { url: "https://docs.test/v1/api.json", load });
  expect(asked.sort()).toEqual([...Object.keys(files), "https://docs.test/v1/gone"].sort());
  expect(operations.map(({ problem }) => /own origin|404/.exec(problem)?.[0])).toEqual([
    undefined,
    undefined,
    "own origin",
    "own origin",
    "own origin",
    "404",
  ]);
  expect(validatorOf(byName.put_0.inputSchema)({ body: { again: { b: "1" } } })).toBe(false);
});

describe("documents as people save them", () => {
  test.each([
    `\uFEFF${yaml.replaceAll("\n", "\r\n")}`,
    `${yaml}info:\n  description: |\n    Such as\n    \u00a0\u00a0key: value\n`,
    `# A comment\n---\n${yaml.replace("3.1.0", "3.1")}...\n`,
    "x-get: &get {operationId: list}\nswagger: 2.0\npaths: {/pets: {get: {<<: *get}}}",
    '\uFEFF// A comment\n{"openapi": "3.0.1", /* more */ "paths": {"/pets": {"get": {"operationId": "list",},},},}',
  ])("%j is read", async (document) => {
    expect((await compiled(document)).tools).toEqual((await compiled(yaml)).tools);
  });

  test.each([
    ["", "line 1, column 1: The document is empty"],
    ['{\n  "openapi": "3.0.0"\n  "paths": {}}', "line 3, column 3: A comma is missing"],
    ['{"openapi": "3.0.0", "paths": {"/a": {},\n"/a": {}}}', "line 2, column 1: This key is repeated"],
    [`${yaml}  /pets: {}`, "line 5, column 3: This is not YAML: duplicated mapping key"],
    [yaml.replace("    get", "\tget"), "line 4, column 1: This is not YAML"],
    [yaml.replace("    get", "\u00a0\u00a0  get"), "line 4, column 1: This line is indented with no-break spaces"],
    [yaml.replace("paths:", "info:\u00a0{}\npaths:"), "line 2, column 1: The colon or dash here has a no-break"],
    [`${yaml}---\n${yaml}`, "line 5, column 1: A second YAML document"],
    ["\n<!doctype html>", "line 2, column 1: This is HTML"],
    ["password: hunter2", "line 1, column 1: This is no OpenAPI document"],
    ["openapi: 4.0.0", '#/openapi: The version is "4.0.0"'],
    ["openapi: 3.0.0\npaths: []", "#/paths: This must be an object"],
    ["[".repeat(100_000), "line 1"],
  ])("a bad one is refused with its place (%#)", async (document, message) => {
    await expect(compiled(document)).rejects.toMatchObject({
      name: "DocumentError",
      message: expect.stringContaining(message),
    });
  });
});

test("a value of the wrong type anywhere costs at most its operations, and leaves every schema valid", async () => {
  const schema = {
    type: "object",
    required: ["a"],
    properties: { a: { type: "array", items: text, enum: [[]], minItems: 1 } },
    oneOf: [ref("A")],
    discriminator: { propertyName: "a", mapping: { a: "A" } },
  };
  const parameters = [
    { name: "id", in: "path", style: "label", schema },
    { name: "q", in: "query", content: { "application/json": { schema: text } } },
  ];
  const responses = { 200: { headers: { a: {} }, content: { "application/json": {} } } };
  const post = {
    operationId: "a",
    tags: ["a"],
    summary: "a",
    responses,
    ...bodyOf("multipart/form-data", ref("A"), { encoding: { a: { contentType: "a/b" } } }),
  };
  const components = {
    schemas: { A: { properties: { a: text } } },
    securitySchemes: { a: { type: "apiKey", in: "query", name: "k" } },
  };
  const form = { name: "f", in: "formData", type: "array", items: text, collectionFormat: "csv", required: true };
  const documents = [
    { openapi: "3.0.0", paths: { "/{id}": { parameters, post } }, components },
    {
      swagger: "2.0",
      consumes: ["a/b"],
      produces: ["a/b"],
      paths: { "/": { post: { parameters: [form, { ...form, in: "query" }] } } },
    },
  ];
  const ajv = new Ajv2020();
  for (const document of documents) {
    let places = 0;
    JSON.stringify(document, (_key, value) => ++places && value);
    for (const junk of [null, 1.5, "", true, {}, [{}]]) {
      for (let place = 1; place <= places; place++) {
        let count = 0;
        const spoilt = JSON.stringify(document, (_key, value) => (++count === place ? junk : value));
        const { tools } = await compiled(spoilt).catch((error) => {
          expect(error.name, `${error.stack} ${spoilt}`).toBe("DocumentError");
          return { tools: [] };
        });
        for (const { json } of tools) expect(ajv.validateSchema(JSON.parse(json).inputSchema), json).toBe(true);
      }
    }
  }
});
