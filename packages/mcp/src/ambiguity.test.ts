import { expect, test } from "vitest";
import { findAmbiguousKey } from "./ambiguity.ts";
import { Json } from "./json.ts";

test.each([
  ['{"method":"a","method":"b"}', "method"],
  ['{"method":"a","m\\u0065thod":"b"}', "method"],
  ['{"Method":"a"}', "Method"],
  ['{"params":{},"paramſ":{}}', "paramſ"],
  ['{"İd":1}', "İd"],
  ['{"params":{"name":"a","name":"b"}}', "name"],
  ['{"params":{"name":"a","NAME":"b"}}', "NAME"],
  ['{"params":{"extra":1,"Extra":2}}', "Extra"],
  ['{"params":{"requeststate":"forged"}}', "requeststate"],
  ['{"params":{"tas\u212aId":"1"}}', "tas\u212aId"],
  ['{"params":{"ref":{"name":"a","Name":"b"}}}', "Name"],
  ['{"params":{"_meta":{"ProgressToken":1}}}', "ProgressToken"],
  ['{"params":{"name":"a","Other":1,"arguments":{"a":1,"a":2,"Name":3}}}', undefined],
])("%s", (text, key) => {
  expect(findAmbiguousKey(Json.parse(text))).toBe(key);
});
