import { bridgeUrl, type InstanceService, readBridgeUrl, refusal } from "@teamgate/api";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import { found } from "../../kernel/failures.ts";
import { visit } from "../../platform/database/database.ts";
import { edgeTokenMessage } from "../../store/edges/edge-tokens.ts";
import { operators } from "../../store/roles/roles.ts";
import { issueToken, revokeToken, type TokenRow } from "../../store/tokens/tokens.ts";

export const edgeTokenWrites: SomeRpcs<typeof InstanceService, "createEdgeToken" | "revokeEdgeToken"> = {
  createEdgeToken: write({
    changesAccess: false,
    allow: operators,
    async run({ sql, record }, { name, bridge }) {
      if (bridge && !readBridgeUrl(bridgeUrl(name, "entry"))) {
        throw refusal("invalid_request", "A bridge's name has 1 to 24 of a-z, 0-9 and -, and starts with a letter.");
      }
      const { row, token } = await visit(sql, null, () => issueToken(sql, bridge ? "bridge" : "edge", { name }));
      const edgeToken = edgeTokenMessage(row);
      record(undefined, edgeToken);
      return { edgeToken, token: token.reveal() };
    },
  }),

  // An edge with this token can never report the new revision, so the write waits its lease out.
  revokeEdgeToken: write({
    revokes: true,
    allow: operators,
    run: ({ sql, record }, { edgeTokenId }) =>
      visit(sql, null, async () => {
        const before = found(await sql<TokenRow[]>`select * from edge_tokens where id = ${edgeTokenId}`, "edge token");
        const edgeToken = edgeTokenMessage(await revokeToken(sql, "edge", before.id));
        record(edgeTokenMessage(before), edgeToken);
        return { edgeToken };
      }),
  }),
};
