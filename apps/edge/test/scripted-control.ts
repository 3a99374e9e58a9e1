import { hash, randomBytes, randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { Admission, enforcedFeatures, ResolverService, RouteStatus, Screening, Verdict } from "@teamgate/api";
import { createEgress, loopbackNetworks } from "@teamgate/egress";
import { mintToken } from "@teamgate/secret";
import { eventually, serveOnLoopback, startUpstream, tempDir } from "@teamgate/testkit";
import { pino } from "pino";
import { expect, onTestFinished } from "vitest";
import { startEdge } from "../src/index.ts";

/** A resolver for one org with one team and one server, whose answers a test can hold back or spoil. */
export async function scriptedControl({ leaseMs = 30_000 } = {}) {
  const upstream = await startUpstream({ era: "dual", tools: ["echo"], json: true });
  const [orgId, unitId, serverId, catalogId] = Array.from({ length: 4 }, () => randomUUID());
  const changes = new EventEmitter();
  const settings = { authorizationServer: "http://127.0.0.1", stateKey: randomBytes(32) };
  const state = {
    epoch: "first",
    revision: 1n,
    allowed: true,
    discovered: true,
    version: "2026-07-28",
    features: enforcedFeatures,
  };
  const agents = new Map<string, string>();
  const narrow = [];
  const calls: Record<string, unknown[]> = {};
  /** Each runs after its RPC has read the state, and before it answers. `upstream` runs before each request there, and `resolveTokens` for look-ups with a token. */
  const hooks: Record<string, () => unknown> = {};
  const stamp = () => ({ epoch: state.epoch, revision: state.revision });

  const rpcs = {
    async sync({ applied, mayHold }, { signal }) {
      if (mayHold && applied.epoch === state.epoch && applied.revision === state.revision) {
        await once(changes, "change", { signal: AbortSignal.any([signal, AbortSignal.timeout(leaseMs / 6)]) }).catch(
          () => {},
        );
      }
      const logged = narrow.filter(({ revision }) => revision > applied?.revision);
      const changedOrgIds = applied?.revision === state.revision - BigInt(logged.length) ? [] : [orgId];
      const reset = applied?.epoch !== state.epoch;
      return { stamp: stamp(), changedOrgIds, changes: logged, reset, leaseMs, settings, features: state.features };
    },
    releaseLease: () => ({}),
    reportCatalogChange: () => ({}),
    recordCalls: () => ({}),
    screenLookups: ({ routes, tokens }) => ({
      routes: routes.map(({ id }) => (id === unitId ? Screening.GOOD : Screening.UNKNOWN)),
      tokens: tokens.map(({ agentToken }) => (agents.has(agentToken) ? Screening.GOOD : Screening.UNKNOWN)),
    }),
    resolveViews({ lookups }) {
      const verdict = state.allowed
        ? { verdict: Verdict.ALLOW }
        : { verdict: Verdict.DENY, reason: "denied_by_policy" };
      const found = {
        catalogDigest: hash("sha256", state.version),
        tools: [{ exposedName: "s__echo", upstreamName: "echo", ...verdict }],
      };
      const member = { digest: `member ${state.discovered}`, serverId, serverName: "s", url: upstream.url, catalogId };
      const surface = { digest: `surface ${state.allowed} ${state.discovered}`, ...(state.discovered && found) };
      const shared = {
        digest: `view ${surface.digest}`,
        memberDigests: [member.digest],
        surfaceDigests: [surface.digest],
      };
      const open = { orgId, status: RouteStatus.OPEN, restsOn: [unitId, serverId], sharedViewDigest: shared.digest };
      const answerTo = ({ route, agentToken }) => {
        if (route.id !== unitId) return { route: 1 };
        if (!agents.has(agentToken)) return { admission: agentToken ? Admission.UNAUTHENTICATED : undefined };
        return {
          admission: Admission.ADMITTED,
          agent: { agentId: agents.get(agentToken), keyId: agentToken.slice(-8) },
        };
      };
      const answers = lookups.map(answerTo);
      return {
        answers,
        routes: [open, { status: RouteStatus.NOT_FOUND }].map((route) => ({ ...route, stamp: stamp() })),
        ...(answers.some(({ agent }) => agent) && {
          sharedViews: [shared],
          members: [{ ...member, discoveryWaitMs: state.discovered ? 0 : 2000 }],
          surfaces: [surface],
        }),
      };
    },
    getCatalog: () => ({
      catalog: {
        protocolVersion: state.version,
        tools: [{ name: "echo", json: '{"name":"echo","inputSchema":{"type":"object"}}' }],
      },
    }),
  };
  const watched = Object.entries(rpcs).map(([name, rpc]) => {
    calls[name] = [];
    const serve = async (request, context) => {
      calls[name].push(request);
      const response = await rpc(request, context);
      await hooks[name]?.();
      if (request.lookups?.some(({ agentToken }) => agentToken)) await hooks.resolveTokens?.();
      return response;
    };
    return [name, serve];
  });
  const server = await serveOnLoopback(
    connectNodeAdapter({ routes: (router) => router.service(ResolverService, Object.fromEntries(watched)) }),
  );
  const egress = createEgress({ allowNetworks: loopbackNetworks, env: {} });
  const dispatcher = egress.dispatcher.compose((dispatch) => (options, handler) => {
    Promise.resolve(hooks.upstream?.(options)).then(() => dispatch(options, handler));
    return true;
  });
  onTestFinished(async () => {
    await Promise.all([server.close(), egress.close(), upstream.close()]);
  });

  function addKey(agentId = randomUUID()) {
    const token = mintToken("agent").reveal();
    agents.set(token, agentId);
    return token;
  }
  const ownToken = addKey();

  return {
    upstream,
    state,
    agents,
    calls,
    hooks,
    addKey,
    token: ownToken,
    unitId,
    serverId,

    wake: () => changes.emit("change"),

    /** Like a real write, it returns once the edge has reported the new revision. Without ids, it reaches the org. */
    async write(change: Partial<typeof state> = {}, ids?: string[]) {
      Object.assign(state, { revision: state.revision + 1n }, change);
      if (ids) narrow.push({ orgId, revision: state.revision, ids });
      changes.emit("change");
      await eventually(() => expect(calls.sync.at(-1).applied).toMatchObject(stamp()));
    },

    /** Holds back the next answer of an RPC. */
    holdBack(name: string) {
      const [reached, released] = [Promise.withResolvers(), Promise.withResolvers()];
      hooks[name] = () => {
        delete hooks[name];
        reached.resolve();
        return released.promise;
      };
      return { reached: reached.promise, release: released.resolve };
    },

    async startEdge(options = {}) {
      const controlUrl = server.url;
      const logger = pino({ level: "silent" });
      const edge = await startEdge({
        controlUrl,
        dataDir: await tempDir(),
        edgeToken: mintToken("edge"),
        host: "127.0.0.1",
        port: 0,
        egress: { ...egress, dispatcher },
        logger,
        ...options,
      });
      onTestFinished(edge.close);
      const post = ({
        token = ownToken,
        id = unitId,
        body = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"s__echo"}}',
      } = {}) =>
        fetch(`${edge.url}/mcp/team/${id}`, {
          method: "POST",
          headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
          body,
          duplex: "half",
        });
      /** The reason of a refusal, or "ok". */
      const call = async (request?) => (await (await post(request)).json()).error?.data.reason ?? "ok";
      return { ...edge, post, call, routeUrl: `${edge.url}/mcp/team/${unitId}` };
    },
  };
}
