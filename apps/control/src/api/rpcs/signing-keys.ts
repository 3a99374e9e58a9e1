import { create } from "@bufbuild/protobuf";
import * as api from "@teamgate/api";
import type { Signer } from "../../auth/signing/signer.ts";
import { enumCodec, timestamp } from "../../kernel/convert.ts";
import { job, read, type SomeRpcs } from "../../kernel/declare.ts";
import { listPage } from "../../kernel/paging.ts";
import { announceRevision, bumpRevision, type RevisionDeps } from "../../kernel/revisions.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { only, visit } from "../../platform/database/database.ts";
import type { Vault } from "../../platform/vault/vault.ts";
import { everyOrg } from "../../store/across-orgs/lookups.ts";
import { operators } from "../../store/roles/roles.ts";
import * as keys from "../../store/signing-keys/signing-keys.ts";

/** What replacing the signing key needs. */
export interface SigningKeyDeps extends RevisionDeps {
  readonly vault: Vault;
  readonly signer: Signer;
}

const states = enumCodec<keys.SigningKeyRow["state"], api.SigningKeyState>(api.SigningKeyStateSchema);

export function signingKeyRpcs(
  deps: SigningKeyDeps,
): SomeRpcs<typeof api.InstanceService, "listSigningKeys" | "rotateSigningKey"> {
  return {
    listSigningKeys: read({
      allow: operators,
      async run({ sql }, request) {
        const query = keys.selectSigningKeys(sql);
        const page = await visit(sql, null, () => listPage<keys.SigningKeyRow>(sql, request, "createdAt", query));
        return { signingKeys: page.rows.map(signingKeyMessage), nextPageToken: page.nextPageToken };
      },
    }),

    rotateSigningKey: job({
      revokes: true,
      allow: operators,
      async run({ write }, { immediately }) {
        const key = await keys.generateSigningKey();
        const signingKey = await write(false, ({ sql, record }) =>
          visit(sql, null, async () => {
            const former = await keys.lockSigningKeys(sql);
            // A key that has not signed yet can go at any time.
            const withdrawn = former.filter(({ state }) => immediately || state === "next");
            await keys.deleteSigningKeys(
              sql,
              withdrawn.map(({ id }) => id),
            );
            await keys.addSigningKey(
              sql,
              deps.vault,
              key,
              withdrawn.length === former.length ? 0 : keys.publishAheadMs,
            );
            const added = signingKeyMessage(only((await keys.listSigningKeys(sql)).filter(({ id }) => id === key.id)));
            for (const row of withdrawn) record(signingKeyMessage(row), undefined);
            record(undefined, added);
            return added;
          }),
        );
        await deps.signer.publicKeys(true);
        if (immediately) await changeEveryOrg({ ...deps, database: deps.database.inLane("revocation") });
        return { signingKey };
      },
    }),
  };
}

async function changeEveryOrg(deps: RevisionDeps): Promise<void> {
  let revision = 0n;
  for (const { id } of await deps.database.readInstance((sql) => sql<Columns<"orgs", "id">[]>`${everyOrg(sql)}`)) {
    revision = await deps.database.write(id, bumpRevision);
  }
  await announceRevision(deps, revision);
}

function signingKeyMessage({ id, state, createdAt, signsFrom }: keys.SigningKeyRow): api.SigningKey {
  const times = { createdAt: timestamp(createdAt), signsFrom: timestamp(signsFrom) };
  return create(api.SigningKeySchema, { id, state: states.value(state), ...times });
}
