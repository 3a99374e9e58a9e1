import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { findProgram } from "@teamgate/testkit";
import { runToEnd } from "@teamgate/testkit/system";
import { describe, expect, test, vi } from "vitest";
import { parseAllDocuments } from "yaml";
import { run, teamgate } from "../../apps/cli/src/index.ts";
import manifest from "../../package.json" with { type: "json" };

const root = join(import.meta.dirname, "../..");
const chart = join(root, "deploy/helm/teamgate");
const dockerfile = await readFile(join(root, "Dockerfile"), "utf8");
const imageEnv = Object.fromEntries([...dockerfile.matchAll(/ (TEAMGATE_\w+)=(\S+)/g)].map(([, ...pair]) => pair));

/** The settings that the real parser makes of a container's arguments and variables. Nothing is started. */
async function settingsOf([name, ...args], variables) {
  const env = { ...imageEnv, ...variables };
  const command = teamgate.commands[name];
  const known = [
    ...Object.values(command.flags).map(({ variable }) => variable),
    "TEAMGATE_EDGE_TOKEN",
    "TEAMGATE_BRIDGE_TOKEN",
  ];
  // A bridge has variables of its own, so that it never takes the address of the image's gateway.
  if (name === "bridge") known.push("TEAMGATE_HOST");
  expect(Object.keys(env).filter((key) => key.startsWith("TEAMGATE_") && !known.includes(key))).toEqual([]);
  const output = new PassThrough();
  const parser = { ...command, run: vi.fn() };
  await run(parser, args, { stdin: new PassThrough(), stdout: output, stderr: output, env });
  expect(String(output.read() ?? "")).toBe("");
  return parser.run.mock.calls[0][0];
}

describe("the Helm chart", () => {
  const least = {
    "image.repository": "registry.example/teamgate",
    "control.databaseSecret": "database",
    "control.rootKeySecret": "vault",
    "edge.tokenSecret": "edge-token",
  };
  const small = { ...least, encryptedNetwork: true, "edge.replicas": 1, "edge.spool.persistent": false };
  const full = {
    ...least,
    "control.tlsSecret": "control-tls",
    "control.caSecret": "control-tls",
    "edge.tlsSecret": "edge-tls",
    "edge.redisSecret": "redis",
    "edge.publicUrl": "https://mcp.example.com",
    "metrics.enabled": true,
    allowNetworks: "{10.0.0.0/8,fd00::/8}",
    trustedProxies: "{10.1.0.0/16}",
    "edge.extraArgs": "{--max-batch-size,7}",
  };
  const secrets = { database: "postgres://u:p@db/teamgate", redis: "redis://cache", "edge-token": "tge_x" };

  const helm = (args, values) =>
    runToEnd([findProgram("helm"), ...args, ...Object.entries(values).map((pair) => `--set=${pair.join("=")}`)]);

  async function render(values) {
    const { stdout, stderr } = await helm(["template", "tg", chart, "--namespace=mcp"], values);
    expect(stderr).toBe("");
    const objects = parseAllDocuments(stdout).map((document) => document.toJS());
    async function part(name) {
      const named = objects.filter(({ metadata }) => metadata.name === `tg-${name}`);
      const { spec: workload } = named.find(({ spec }) => spec.template);
      const pod = workload.template.spec;
      const [container] = pod.containers;
      const env = container.env.map((it) => [it.name, it.value ?? secrets[it.valueFrom.secretKeyRef.name]]);
      const settings = await settingsOf(container.args, Object.fromEntries(env));
      const specOf = (kind) => named.find((object) => object.kind === kind).spec;
      return { workload, pod, container, settings, service: specOf("Service"), budget: specOf("PodDisruptionBudget") };
    }
    const bridged = values["bridge.enabled"] && { bridge: await part("bridge") };
    return { control: await part("control"), edge: await part("edge"), ...bridged };
  }

  test("passes helm lint, and has the product's version", async () => {
    expect(await helm(["lint", "--strict", chart], full)).toMatchObject({ code: 0 });
    expect(await readFile(join(chart, "Chart.yaml"), "utf8")).toContain(`appVersion: ${manifest.version}\n`);
  });

  test.each([
    ["the fewest values", small],
    ["TLS, Redis and metrics", full],
  ])("with %s, its pods' flags agree with their ports, volumes and probes", async (_, values) => {
    const parts = await render(values);
    for (const { workload, pod, container, settings, service, budget } of Object.values(parts)) {
      const { labels } = workload.template.metadata;
      expect([service.selector, budget.selector.matchLabels]).toEqual([labels, labels]);
      expect(settings.host).toBe("0.0.0.0");
      expect(settings.trustedProxy).toEqual(values.trustedProxies ? ["10.1.0.0/16"] : []);
      expect(container.ports.map((it) => it.containerPort)).toEqual(
        [settings.port, settings.metricsPort].filter(Boolean),
      );
      expect(service.ports).toMatchObject([{ port: settings.port, targetPort: "main" }]);

      const volumes = [...pod.volumes, ...(workload.volumeClaimTemplates ?? []).map((it) => it.metadata)];
      expect(container.volumeMounts.map(({ name }) => name).sort()).toEqual(volumes.map(({ name }) => name).sort());
      const paths = Object.entries(settings).filter(([key, path]) => /(File|Dir)$/.test(key) && path);
      const mounted = (path) => container.volumeMounts.some(({ mountPath }) => path.startsWith(`${mountPath}/`));
      expect(paths.filter(([, path]) => !mounted(path))).toEqual([]);

      const { httpGet, periodSeconds, failureThreshold } = container.readinessProbe;
      expect(httpGet).toEqual({ path: "/readyz", port: "main", scheme: settings.tlsCertFile ? "HTTPS" : "HTTP" });
      expect(settings.shutdownDelayMs).toBeGreaterThan(periodSeconds * failureThreshold * 1000);
      expect(pod.terminationGracePeriodSeconds * 1000).toBeGreaterThan(settings.shutdownDelayMs + 20_000);
    }
    expect(parts.edge.settings.controlUrl).toBe(parts.control.settings.publicUrl);
  });

  test("gives edges their settings, and none of the control plane's secrets", async () => {
    const { edge } = await render(full);
    expect(edge.settings).toMatchObject({
      controlUrl: "https://tg-control.mcp.svc:7421",
      allowNetwork: ["10.0.0.0/8", "fd00::/8"],
      encryptedNetwork: false,
      maxBatchSize: 7,
    });
    expect(JSON.stringify(edge.pod)).not.toMatch(/database|vault/);
    expect(edge.pod.volumes.find(({ secret }) => secret.secretName === "control-tls").secret.items).toEqual([
      { key: "ca.crt", path: "ca.crt" },
    ]);
  });

  const bridged = { "bridge.enabled": true, "bridge.configSecret": "file", "bridge.tokenSecret": "bridge-token" };

  test("runs a bridge that edges reach over TLS, and that alone may make sandboxes", async () => {
    const { bridge, control, edge } = await render({ ...full, ...bridged, "bridge.tlsSecret": "bridge-tls" });
    expect(bridge.settings).toMatchObject({
      host: "0.0.0.0",
      config: "/etc/teamgate/bridge/bridge.json",
      controlUrl: control.settings.publicUrl,
      publicUrl: `https://tg-bridge.mcp.svc:${bridge.settings.port}`,
      tlsCertFile: "/etc/teamgate/tls/tls.crt",
    });
    expect(bridge.service.ports).toMatchObject([{ port: bridge.settings.port }]);
    expect(JSON.stringify(bridge.pod)).not.toMatch(/database|vault|edge-token/);
    expect([bridge, control, edge].map(({ pod }) => [pod.securityContext.seccompProfile.type, pod.hostUsers])).toEqual([
      ["Unconfined", false],
      ["RuntimeDefault", undefined],
      ["RuntimeDefault", undefined],
    ]);
  });

  test.each([
    [bridged, /Add its Service's network to allowNetworks/],
    [{ "image.repository": "" }, /Set image.repository/],
    [{ encryptedNetwork: false }, /Set control.tlsSecret, or encryptedNetwork/],
    [{ "edge.replicas": 2 }, /Set edge.redisSecret/],
  ])("refuses %o", async (values, message) => {
    expect((await helm(["template", chart], { ...small, ...values })).stderr).toMatch(message);
  });
});

test("the compose file is valid, needs a password, and publishes the gateway's ports on loopback alone", async () => {
  const config = [findProgram("docker-compose"), "-f", join(root, "deploy/compose.yaml"), "config", "--format=json"];
  expect((await runToEnd(config, { env: { POSTGRES_PASSWORD: "" } })).stderr).toMatch(/POSTGRES_PASSWORD/);
  const { gateway, postgres } = JSON.parse(
    (await runToEnd(config, { env: { POSTGRES_PASSWORD: "p#/" } })).stdout,
  ).services;
  const settings = await settingsOf(gateway.command, gateway.environment);
  expect(gateway.ports).toMatchObject(
    [settings.edgePort, settings.controlPort].map((target) => ({ host_ip: "127.0.0.1", target })),
  );
  expect(postgres.ports).toBeUndefined();
  expect(settings.dataDir).toBe(`${gateway.volumes[0].target}/data`);
});

test("the compose file's bridge is on the gateway's loopback, without its volume", async () => {
  const file = join(root, "deploy/compose.yaml");
  const config = [findProgram("docker-compose"), "-f", file, "--profile=bridge", "config", "--format=json"];
  const { bridge } = JSON.parse((await runToEnd(config, { env: { POSTGRES_PASSWORD: "p" } })).stdout).services;
  const settings = await settingsOf(bridge.command, bridge.environment);
  expect([bridge.network_mode, settings.host]).toEqual(["service:gateway", "127.0.0.1"]);
  expect(bridge.volumes).toMatchObject([{ target: settings.config, read_only: true }, { source: "bridge" }]);
});
