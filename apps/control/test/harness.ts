import { randomBytes, randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createConnectTransport } from "@connectrpc/connect-node";
import {
  AuthMode,
  bearerAuth,
  createClients,
  enforcedFeatures,
  OrgRole,
  RouteKind,
  reasonOf,
  UnitRole,
} from "@teamgate/api";
import { createEgress, loopbackNetworks } from "@teamgate/egress";
import { Secret } from "@teamgate/secret";
import { createDatabase, resolveWholeView, tempDir } from "@teamgate/testkit";
import { pino } from "pino";
import postgres from "postgres";
import { storeSession } from "../src/auth/sign-in/sessions.ts";
import { startControl } from "../src/index.ts";
import { Database } from "../src/platform/database/database.ts";

function clientsFor(baseUrl, token) {
  return createClients(createConnectTransport({ baseUrl, httpVersion: "1.1", interceptors: [bearerAuth(token)] }));
}

/** A control plane in this process. Give it another's `dataDir` and `databaseUrl` for a replica or a restart. */
export async function startPlane({ databaseUrl, dataDir, embedded = false, ...options } = {}) {
  dataDir ??= await tempDir();
  if (!embedded) databaseUrl ??= (await createDatabase()).url;
  const egress = createEgress({ allowNetworks: loopbackNetworks });
  const logs = [];
  const control = await startControl({
    dataDir,
    databaseUrl: databaseUrl && new Secret(databaseUrl),
    host: "127.0.0.1",
    port: 0,
    egress,
    logger: pino({}, { write: (line) => logs.push(line) }),
    ...options,
  });
  const tokenIn = async (file) => (await readFile(file, "utf8").catch(() => "")).trim();
  const adminToken = await tokenIn(control.adminTokenFile);
  const edgeToken = await tokenIn(control.edgeTokenFile);
  const as = (token) => clientsFor(control.url, token);
  const sql = databaseUrl && postgres(databaseUrl, { max: 3, onnotice() {} });
  const { resolver } = as(edgeToken);
  const plane = {
    ...control,
    dataDir,
    databaseUrl,
    adminToken,
    edgeToken,
    as,
    logs,
    sql,
    operator: as(adminToken),
    resolver: { ...resolver, sync: (request) => resolver.sync({ features: enforcedFeatures, ...request }) },
    /** A new org, so that tests share a control plane and nothing else. */
    async newOrg() {
      const { org, adminToken: token } = await plane.operator.orgs.createOrg({ name: `org ${randomUUID()}` });
      return orgKit(plane, org.id, token);
    },
    async close() {
      await control.close();
      await Promise.all([sql?.end(), egress.close()]);
    },
  };
  return plane;
}

/** An empty database whose owner is no superuser, and has these attributes. `url` is the superuser's. */
export async function ownedDatabase(attributes = "createrole") {
  const { url } = await createDatabase();
  const owner = Object.assign(new URL(url), { username: `owner_${randomBytes(6).toString("hex")}`, password: "pw" });
  const sql = postgres(url, { max: 1 });
  await sql.unsafe(`create role ${owner.username} login password 'pw' ${attributes}`);
  await sql.unsafe(`alter database ${owner.pathname.slice(1)} owner to ${owner.username}`);
  await sql.end();
  return { url, ownerUrl: owner.href };
}

export function orgKit(plane, id, token) {
  const admin = plane.as(token);
  return {
    id,
    token,
    ...admin,
    unit: async (name, parentId) => (await admin.orgs.createUnit({ name, parentId })).unit.id,
    /** An approved server. */
    async server(name, url, settings = {}) {
      const { server } = await admin.servers.registerMCPServer({ name, url, authMode: AuthMode.NONE, ...settings });
      await admin.servers.approveMCPServer({ serverId: server.id });
      return server.id;
    },
    /** An approved binding. */
    async bind(serverId, unitId, settings = {}) {
      const { binding } = await admin.servers.createMCPServerBinding({ serverId, unitId, ...settings });
      await admin.servers.approveMCPServerBinding({ bindingId: binding.id });
      return binding.id;
    },
    async agent(name, unitIds, allowlist) {
      const { agent, apiKey, key } = await admin.agents.registerAgent({ name, unitIds, allowlist });
      return { id: agent.id, apiKey, keyId: key.id };
    },
    async member(name, { orgRole = OrgRole.NONE, manages = [], memberOf = [] }) {
      const units = [
        ...manages.map((unitId) => ({ unitId, role: UnitRole.MANAGER })),
        ...memberOf.map((unitId) => ({ unitId, role: UnitRole.MEMBER })),
      ];
      const { member } = await admin.members.createMember({ name, orgRole, units });
      const { token, memberToken } = await admin.members.createMemberToken({ memberId: member.id });
      return { id: member.id, token, tokenId: memberToken.id, ...plane.as(token) };
    },
    databaseUrl: plane.databaseUrl,
    write: (work) => new Database(plane.sql).write(id, work),
    /** The `cookie` header of a browser in which that member is signed in. */
    async signIn(memberId) {
      const token = await new Database(plane.sql).write(id, (sql) => storeSession(sql, id, memberId));
      return `teamgate_session=${token.reveal()}`;
    },
    setSecret: (serverId, scope, value, by = admin) =>
      by.servers.setMCPServerCredential({ serverId, scope, secret: { case: "bearerToken", value } }),
    view: (unitId, agent, resolver = plane.resolver) =>
      resolveWholeView(resolver, { route: { kind: RouteKind.TEAM, id: unitId }, agentToken: agent.apiKey }),
  };
}

export const team = (value) => ({ case: "unitId", value });
export const ofAgent = ({ id }) => ({ case: "agentId", value: id });
export const fallback = { case: "orgFallback", value: true };
export const bearer = { authMode: AuthMode.BEARER };

/** "ok", or the reason of the refusal. */
export function outcome(call) {
  return call.then(
    () => "ok",
    (error) => reasonOf(error) ?? Promise.reject(error),
  );
}
