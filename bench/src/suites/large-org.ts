import { join } from "node:path";
import { AuthMode, RouteKind, routePath } from "@teamgate/api";
import { Secret } from "@teamgate/secret";
import { only } from "../../../apps/control/src/platform/database/database.ts";
import { sealEnvelope } from "../../../apps/control/src/platform/vault/envelope.ts";
import { Keyring } from "../../../apps/control/src/platform/vault/keyring.ts";
import { contextOfCredential } from "../../../apps/control/src/store/credentials/secrets.ts";
import { type Caller, openCaller } from "../harness/caller.ts";
import { type BenchEdge, type Gateway, startGateway } from "../harness/gateway.ts";
import { upstreamSecret } from "../harness/peers.ts";
import { seed, seededId } from "./seed.ts";

/** An agent of large-org.sql. */
export interface Member {
  readonly agentId: string;
  readonly keyId: string;
  readonly apiKey: string;
  readonly unitId: string;
}

export interface LargeOrg {
  readonly name: string;
  readonly gateway: Gateway;
  readonly edge: BenchEdge;
  /** The server that every team has. */
  readonly hubId: string;
  /** Another one at each call, from all over the org. */
  nextMember(): Member;
  callerOf(member: Member): Promise<Caller>;
}

async function sealSecrets({ sql, dataDir }: Gateway, hubId: string): Promise<void> {
  const keyring = new Keyring(join(dataDir, "root.key"), undefined);
  await keyring.load();
  const { version, fingerprint } = only(await sql`select version, fingerprint from root_keys`);
  const rootKey = await keyring.key(fingerprint);
  const { org_id: orgId, url } = only(await sql`select org_id, url from servers where id = ${hubId}`);
  const rows = await sql<{ id: string }[]>`select binding_id as id from credentials where binding_id is not null`;
  const sealed = rows.map(({ id: bindingId }) => {
    const place = contextOfCredential(
      { orgId, id: hubId, url, oauth: null, plainHeaders: [], namedSecrets: [] },
      { bindingId, agentId: null },
    );
    return sealEnvelope(rootKey, version, place, new Secret(upstreamSecret)).toString("hex");
  });
  await sql`
    update credentials set ciphertext = decode(sealed, 'hex')
    from unnest(${rows.map(({ id }) => id)}::uuid[], ${sealed}::text[]) given (binding, sealed) where binding_id = binding`;
  await sql`vacuum analyze credentials`;
}

/** Fills the gateway's org from large-org.sql. Returns the id of the server that every team has. */
export async function seedLargeOrg(gateway: Gateway, divisions: number, hubUrl: string): Promise<string> {
  const { servers } = gateway.admin;
  const registration = { name: "hub", url: hubUrl, authMode: AuthMode.BEARER };
  const hubId = (await servers.registerMCPServer(registration)).server?.id ?? "";
  await servers.setMCPServerCredential({
    serverId: hubId,
    scope: { case: "orgFallback", value: true },
    secret: { case: "bearerToken", value: upstreamSecret },
  });
  await servers.approveMCPServer({ serverId: hubId });
  await servers.refreshMCPServerTools({ serverId: hubId });
  // The second leaves out the checks of foreign keys, which are most of the time.
  await seed(gateway, "large-org.sql", { "bench.divisions": String(divisions), session_replication_role: "replica" });
  await sealSecrets(gateway, hubId);
  return hubId;
}

/** A gateway and a database of its own, so that a scan of a whole table shows in the figures. */
export async function startLargeOrg(divisions: number, upstreamUrl: string): Promise<LargeOrg> {
  const gateway = await startGateway();
  const hubId = await seedLargeOrg(gateway, divisions, `${upstreamUrl}/modern`);
  const edge = await gateway.startEdge();
  let drawn = 0;
  return {
    name: `${divisions},000 units`,
    gateway,
    edge,
    hubId,
    nextMember() {
      // A prime step comes to each agent once.
      const n = (drawn++ * 7919) % (divisions * 10_000);
      const unitId = seededId(1, Math.floor(n / 10_000) * 1000 + 111 + ((n % 10_000) % 889));
      return { agentId: seededId(6, n), keyId: seededId(7, n), apiKey: `tga_${String(n).padStart(43, "0")}`, unitId };
    },
    callerOf: ({ unitId, apiKey }) =>
      openCaller(edge.url + routePath(RouteKind.TEAM, unitId), apiKey, "modern", "hub__"),
  };
}
