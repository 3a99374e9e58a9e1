import { RouteKind } from "@teamgate/api";

export const signingSecret = `whsec_${btoa("thirty-two bytes of signing key!")}`;

/** A call of a tool on a team's route, as an edge presents it. */
export async function presentedCall(org, resolver, { unitId, serverId, agent }, tool = "read") {
  await org.servers.refreshMCPServerTools({ serverId });
  const { members } = await org.view(unitId, agent, resolver);
  const { upstreamIdentity } = members.find((member) => member.serverId === serverId);
  const route = { kind: RouteKind.TEAM, id: unitId };
  return (text = "{}") => ({
    route,
    agentToken: agent.apiKey,
    serverId,
    unitId,
    upstreamIdentity,
    tool,
    arguments: Buffer.from(text),
  });
}

/** Holds two calls, and returns the id of one. */
export async function holdCalls(org, resolver, place) {
  const present = await presentedCall(org, resolver, place);
  await resolver.holdCall({ call: present('{"n":1}') });
  return (await resolver.holdCall({ call: present() })).heldCall.id;
}
