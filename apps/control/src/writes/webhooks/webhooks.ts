import { type HeldCallService, refusal } from "@teamgate/api";
import { isSigningSecret, Secret } from "@teamgate/secret";
import { actorOf } from "../../kernel/caller.ts";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import { checkUrl } from "../../kernel/urls.ts";
import { only } from "../../platform/database/database.ts";
import { admins } from "../../store/roles/roles.ts";
import { contextOfWebhook, findWebhook, type WebhookRow, webhookMessage } from "../../store/webhooks/webhooks.ts";

export const webhookWrites: SomeRpcs<typeof HeldCallService, "setWebhook" | "deleteWebhook"> = {
  setWebhook: write({
    changesAccess: false,
    allow: admins,
    async run({ sql, deps, orgId, caller, record }, request) {
      const url = checkUrl("url", request.url);
      const { signingSecret } = request;
      const before = await findWebhook(sql);
      if (signingSecret ? !isSigningSecret(signingSecret) : !before) {
        throw refusal("invalid_secret", "signing_secret must be whsec_ and 24 to 64 random bytes in base64.");
      }
      const sealed = signingSecret && {
        ...(await deps.vault.seal(sql, contextOfWebhook({ orgId }), new Secret(signingSecret))),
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

  deleteWebhook: write({
    changesAccess: false,
    allow: admins,
    async run({ sql, record }) {
      const [webhook] = await sql<WebhookRow[]>`delete from webhooks returning *`;
      if (webhook) record(webhookMessage(webhook), undefined);
      return {};
    },
  }),
};
