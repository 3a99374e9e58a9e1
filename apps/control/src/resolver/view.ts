import { hash } from "node:crypto";
import { create } from "@bufbuild/protobuf";
import { decideContent, decideTool, exposedName, type Standing } from "@teamgate/access";
import { Verdict, type ViewMember, ViewMemberSchema } from "@teamgate/api";
import type { Logger } from "pino";
import { upstreamHeader } from "../credentials/secrets.ts";
import type { ModelServer, StoredModel } from "../entitlements/load-model.ts";
import { rungs, verdicts } from "../rpc/convert.ts";
import type { Opener } from "../vault/vault.ts";

export interface ViewContext {
  readonly model: StoredModel;
  /** Undefined on the server route, where names are unchanged. */
  readonly maxNameLength: number | undefined;
  readonly open: Opener;
  readonly logger: Logger;
}

/** Compiles all that the edge needs to serve one server to one agent. */
export async function compileMember(context: ViewContext, standing: Standing<ModelServer>): Promise<ViewMember> {
  const { model, maxNameLength } = context;
  const { server, identity } = standing;
  const catalog = identity && model.catalog(server, identity.credentialId);
  const names = (upstreamName: string): { upstreamName: string; exposedName: string } => ({
    upstreamName,
    exposedName: maxNameLength ? exposedName(server.name, upstreamName, maxNameLength) : upstreamName,
  });

  // In the server's own order. The rest of the union follows, to give a caller the reason.
  const tools = [...new Set([...(catalog?.tools ?? []), ...server.tools])].flatMap((tool) => {
    const { verdict, reason, rule } = decideTool(standing, tool);
    if (reason === "unknown_tool") return [];
    return { ...names(tool), verdict: verdicts.value(verdict), reason, policyId: rule?.id };
  });
  const contentReason = decideContent(standing).reason;
  const prompts = contentReason ? [] : catalog?.prompts.map(names);
  const surface = { catalogDigest: catalog?.digest ?? "", tools, prompts, contentReason };

  // A secret that this agent cannot use stays out of the edge.
  const usable = !contentReason || tools.some(({ verdict }) => verdict !== Verdict.DENY);
  const credential = model.facts.credentials.find(({ id }) => id === identity?.credentialId);
  let header: { name: string; value: string } | undefined;
  if (usable && credential) {
    try {
      const { name, value } = await upstreamHeader(context.open, server, credential);
      header = { name, value: value.reveal() };
    } catch (err) {
      // It must not fall back to another scope's secret, nor take the team's other servers down.
      context.logger.error({ err, server: server.name, credentialId: credential.id }, "a credential is unusable");
      return compileMember(context, { ...standing, identity: undefined });
    }
  }
  return create(ViewMemberSchema, {
    ...surface,
    surfaceDigest: hash("sha256", JSON.stringify([server.id, surface]), "base64url"),
    serverId: server.id,
    serverName: server.name,
    url: usable ? server.url : "",
    credential: header,
    upstreamIdentity: hash(
      "sha256",
      JSON.stringify([server.id, server.url, server.bearerHeader, credential?.id, credential?.version]),
      "base64url",
    ),
    actingUnitId: standing.unitId,
    bindingId: standing.grant?.binding.id,
    identityRung: identity && rungs.value(identity.rung),
    catalogId: catalog?.id,
    discoveryWaitMs: Math.max(0, Math.ceil(catalog?.awaitedMs ?? 0)),
  });
}
