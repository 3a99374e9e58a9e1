import { create } from "@bufbuild/protobuf";
import * as api from "@teamgate/api";
import { only, visit } from "../database/database.ts";
import { everyOrg } from "../database/lookups.ts";
import { operators } from "../members/roles.ts";
import type { Plane } from "../plane.ts";
import { announceRevision, bumpRevision } from "../resolver/revisions.ts";
import { enumCodec, timestamp } from "../rpc/convert.ts";
import { job, read, type SomeRpcs } from "../rpc/declare.ts";
import { listPage } from "../rpc/paging.ts";
import * as keys from "./signing-keys.ts";

const states = enumCodec<keys.SigningKeyRow["state"], api.SigningKeyState>(api.SigningKeyStateSchema);

export const signingKeyRpcs: SomeRpcs<typeof api.InstanceService, "listSigningKeys" | "rotateSigningKey"> = {
  listSigningKeys: read({
    allow: operators,
    async run({ sql }, request) {
      const query = keys.selectSigningKeys(sql);
      const page = await visit(sql, null, () => listPage<keys.SigningKeyRow>(sql, request, "createdAt", query));
      return { signingKeys: page.rows.map(keyMessage), nextPageToken: page.nextPageToken };
    },
  }),

  rotateSigningKey: job({
    allow: operators,
    async run({ plane, write }, { immediately }) {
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
          await keys.addSigningKey(sql, plane.vault, key, withdrawn.length === former.length ? 0 : keys.publishAheadMs);
          const added = keyMessage(only((await keys.listSigningKeys(sql)).filter(({ id }) => id === key.id)));
          for (const row of withdrawn) record(keyMessage(row), undefined);
          record(undefined, added);
          return added;
        }),
      );
      await plane.signer.publicKeys(true);
      if (immediately) await changeEveryOrg(plane);
      return { signingKey };
    },
  }),
};

async function changeEveryOrg(plane: Plane): Promise<void> {
  let revision = 0n;
  for (const { id } of await plane.database.readInstance((sql) => sql<{ id: string }[]>`${everyOrg(sql)}`)) {
    revision = await plane.database.write(id, bumpRevision);
  }
  await announceRevision(plane, revision);
}

function keyMessage({ id, state, createdAt, signsFrom }: keys.SigningKeyRow): api.SigningKey {
  const times = { createdAt: timestamp(createdAt), signsFrom: timestamp(signsFrom) };
  return create(api.SigningKeySchema, { id, state: states.value(state), ...times });
}
