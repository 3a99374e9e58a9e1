import { acceptedRungs } from "./binding-settings.ts";
import type { Binding, Facts, Server } from "./facts.ts";
import type { Model } from "./model.ts";

export type Rung = "none" | "org" | "team" | "agent";

/** Who a call is, as far as the upstream can tell. */
export interface Identity {
  readonly rung: Rung;
  readonly credentialId: string | null;
}

/** The credential in one scope, whether or not the binding accepts it. */
export function credentialAt<F extends Facts>(
  model: Model<F>,
  server: Server,
  binding: Binding,
  agentId: string | undefined,
  rung: Exclude<Rung, "none">,
): F["credentials"][number] | undefined {
  const ownerId = { agent: agentId, team: binding.id, org: null }[rung];
  return ownerId === undefined ? undefined : model.credential(server, ownerId);
}

/** The identity under a winning binding, or undefined when no accepted scope has a credential. */
export function chooseIdentity(
  model: Model,
  server: Server,
  binding: Binding,
  agentId: string | undefined,
): Identity | undefined {
  if (server.authMode === "none") return { rung: "none", credentialId: null };
  for (const rung of acceptedRungs(binding)) {
    const credential = credentialAt(model, server, binding, agentId, rung);
    if (credential) return { rung, credentialId: credential.id };
  }
  return undefined;
}
