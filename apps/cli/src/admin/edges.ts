import { type CommandGroup, command, listCommand } from "../command/definition.ts";
import { required, toggle } from "../command/parameters.ts";
import { word } from "../command/values.ts";
import { id, time } from "../parts/cells.ts";
import { issue, revokeCommand, saveTo, tokenColumns } from "../parts/issued-tokens.ts";
import { all } from "../session/session.ts";

export const edges = listCommand({
  summary: "List the edges that hold a lease, and how far behind each is (operator only)",
  run: async (_, { api, out }) =>
    out.list(await all(api.instance.listEdges, {}, "edges"), {
      url: (edge) => edge.url,
      revision: (edge) => edge.appliedRevision,
      behind: (edge) => edge.revisionsBehind,
      "lease ends": (edge) => time(edge.leaseExpiresAt),
      "edge token": (edge) => edge.edgeTokenId,
      id,
      trouble: (edge) => edge.trouble,
    }),
});

export const edgeToken: CommandGroup = {
  summary: "Tokens with which edges and bridges reach the control plane (operator only)",
  commands: {
    create: command({
      summary: "Create an edge token, and print it",
      args: { name: required(word("name")) },
      flags: {
        saveTo,
        bridge: toggle("Make it the token of the bridge with this name, which opens nothing that an edge's does"),
      },
      async run({ name, saveTo, bridge }, session) {
        const create = () => session.api.instance.createEdgeToken({ name, bridge });
        await issue(
          session,
          saveTo,
          "token",
          create,
          (reply) => `Created ${bridge ? "bridge" : "edge"} token ${name} (${reply.edgeToken?.id}).`,
        );
        session.out.note(
          bridge
            ? "Start the bridge with it: teamgate bridge --config FILE --control-url URL --token-file FILE"
            : "Start an edge with it: teamgate edge --control-url URL --edge-token-file FILE",
        );
      },
    }),
    list: listCommand({
      summary: "List the edge tokens",
      run: async (_, { api, out }) => out.list(await all(api.instance.listEdgeTokens, {}, "edgeTokens"), tokenColumns),
    }),
    revoke: revokeCommand("edge token", (api, edgeTokenId) => api.instance.revokeEdgeToken({ edgeTokenId })),
  },
};
