import type { MCPServerService } from "@teamgate/api";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import { notFound } from "../../kernel/failures.ts";
import { ownedCredentialScope, settableScope } from "../../model/credential-scopes.ts";
import { deleteCredentials, inCredentialScope, storeCredential } from "../../store/credentials/credentials.ts";
import { secretToStore } from "../../store/credentials/secrets.ts";

export const credentialWrites: SomeRpcs<
  typeof MCPServerService,
  "setMCPServerCredential" | "deleteMCPServerCredential"
> = {
  setMCPServerCredential: write({
    changesAccess: "as recorded",
    allow: settableScope,
    async run(tx, request, { server, scope }) {
      return { credential: await storeCredential(tx, server, scope, secretToStore(server, request)) };
    },
  }),

  deleteMCPServerCredential: write({
    revokes: true,
    changesAccess: "as recorded",
    allow: ownedCredentialScope,
    async run(tx, _request, { server, scope }) {
      if ((await deleteCredentials(tx, inCredentialScope(tx.sql, server.id, scope))) === 0)
        throw notFound("credential");
      return {};
    },
  }),
};
