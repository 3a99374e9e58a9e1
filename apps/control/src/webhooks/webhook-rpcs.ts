import { randomUUID } from "node:crypto";
import { type HeldCallService, refusal } from "@teamgate/api";
import { Secret } from "@teamgate/secret";
import { only } from "../database/database.ts";
import { actorOf } from "../members/caller.ts";
import { admins, adminsAndAuditors } from "../members/roles.ts";
import { timestamp } from "../rpc/convert.ts";
import { job, read, type SomeRpcs, write } from "../rpc/declare.ts";
import { checkUrl } from "../rpc/urls.ts";
import { isSigningSecret, send } from "./send.ts";
import { eventBody, findWebhook, openTarget, placeOfWebhook, type WebhookRow, webhookMessage } from "./webhooks.ts";

type Name = "setWebhook" | "getWebhook" | "deleteWebhook" | "testWebhook";

export const webhookRpcs: SomeRpcs<typeof HeldCallService, Name> = {
  setWebhook: write({
    changesAccess: false,
    allow: admins,
    async run({ sql, plane, orgId, caller, record }, request) {
      const url = checkUrl("url", request.url);
      const { signingSecret } = request;
      const before = await findWebhook(sql);
      if (signingSecret ? !isSigningSecret(signingSecret) : !before) {
        throw refusal("invalid_secret", "signing_secret must be whsec_ and 24 to 64 random bytes in base64.");
      }
      const sealed = signingSecret && {
        ...(await plane.vault.seal(sql, placeOfWebhook({ orgId }), new Secret(signingSecret))),
        secretVersion: (before?.secretVersion ?? 0) + 1,
      };
      const fields = {
        ...sealed,
        url,
        setBy: sql.json(actorOf(caller)),
        stopped: false,
        attemptedAt: null,
        failure: "",
      };
      const rows = before
        ? await sql<WebhookRow[]>`update webhooks set ${sql(fields)}, set_at = now() returning *`
        : await sql<WebhookRow[]>`insert into webhooks ${sql(fields)} returning *`;
      // Whatever made them fail may be mended now.
      await sql`update webhook_events set due_at = least(due_at, now())`;
      const webhook = webhookMessage(only(rows));
      record(before && webhookMessage(before), webhook);
      return { webhook };
    },
  }),

  getWebhook: read({
    allow: adminsAndAuditors,
    async run({ sql }) {
      const row = await findWebhook(sql);
      if (!row) return {};
      const { queued } = only(await sql<{ queued: number }[]>`select count(*)::int as queued from webhook_events`);
      return { webhook: webhookMessage(row), queued, attemptedAt: timestamp(row.attemptedAt), failure: row.failure };
    },
  }),

  deleteWebhook: write({
    changesAccess: false,
    allow: admins,
    async run({ sql, record }) {
      const [webhook] = await sql<WebhookRow[]>`delete from webhooks returning *`;
      if (webhook) record(webhookMessage(webhook), undefined);
      return {};
    },
  }),

  testWebhook: job({
    allow: admins,
    async run({ plane, write }) {
      const target = await write(false, ({ sql }) => openTarget(sql, plane));
      if (!target) return { failure: "The org has no webhook." };
      const { failure } = await send(plane, { ...target, id: randomUUID(), body: eventBody("webhook.test", {}) });
      return { failure };
    },
  }),
};
