import { expect, test } from "vitest";
import { readTraceSettings, wantsTraces } from "./trace-settings.ts";

const endpoint = { OTEL_EXPORTER_OTLP_ENDPOINT: "http://collector:4318" };

test.each([
  [{}, false],
  [{ OTEL_SERVICE_NAME: "gate", OTEL_EXPORTER_OTLP_ENDPOINT: " " }, false],
  [endpoint, true],
  [{ OTEL_TRACES_EXPORTER: "OTLP" }, true],
  [{ ...endpoint, OTEL_TRACES_EXPORTER: "none" }, false],
  [{ ...endpoint, OTEL_SDK_DISABLED: "TRUE" }, false],
])("with %o, traces are on: %s", (env, on) => {
  expect(wantsTraces(env)).toBe(on);
});

test.each([
  [{}, { ratio: 1, followsParent: true, json: false }],
  [{ OTEL_TRACES_SAMPLER: "always_off" }, { ratio: 0, followsParent: false }],
  [{ OTEL_TRACES_SAMPLER: "parentbased_traceidratio", OTEL_TRACES_SAMPLER_ARG: "0.25" }, { ratio: 0.25 }],
  [{ OTEL_EXPORTER_OTLP_PROTOCOL: "grpc", OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: "http/json" }, { json: true }],
])("reads %o", (env, settings) => {
  expect(readTraceSettings(env)).toMatchObject(settings);
});

test.each([
  [{ OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" }, /must be one of http\/protobuf/],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: "collector:4318" }, /must be a URL/],
  [{ OTEL_TRACES_SAMPLER: "traceidratio", OTEL_TRACES_SAMPLER_ARG: "10%" }, /from 0 to 1/],
])("refuses %o", (env, message) => {
  expect(() => readTraceSettings(env)).toThrow(message);
});
