import { hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { TeamViewService } from "@teamgate/api";
import { type SomeRpcs, survey } from "../../kernel/declare.ts";
import type { Sql } from "../../platform/database/database.ts";
import type { Signals } from "../../platform/database/signals.ts";
import { anyMember } from "../../store/roles/roles.ts";

/** A discovery that fails, or finds something to review, sends no hint, so a watcher also looks by itself. */
const lookEveryMs = 3000;
/** The least pause between a watcher's reads. Every org's writes fire the signal that wakes it. */
const pauseMs = 100;

export function watchRpcs(signals: Signals): SomeRpcs<typeof TeamViewService, "getOrgVersion"> {
  return {
    getOrgVersion: survey({
      allow: anyMember,
      async run({ read, signal }, request) {
        const deadline = performance.now() + request.waitMs;
        for (;;) {
          const seen = signals.changed.count;
          const version = await read(({ sql }) => versionOf(sql));
          const remaining = deadline - performance.now();
          if (version !== request.knownVersion || remaining <= 0) return { version };
          await signals.changed.wait(seen, Math.min(remaining, lookEveryMs), signal);
          if (signal.aborted) return { version };
          await sleep(pauseMs);
        }
      },
    }),
  };
}

// Refusals change nothing, and a page that one refreshed could be refused again, for ever.
// The revision counts other orgs' writes too, so the caller gets only a digest.
async function versionOf(sql: Sql): Promise<string> {
  const state = await sql`
    select
      (select max(arrival) from audit_events where outcome = 'done') as written,
      (select revision from org_revisions) as revision,
      (select concat_ws(' ', count(*), count(used_at), max(created_at)) from held_calls where expires_at > now()) as held,
      (select string_agg(id::text, '' order by id) from catalogs where error <> '') as failing,
      (select string_agg(digest, '' order by digest) from catalog_offers where waiting <> '{}') as waiting`;
  return hash("sha256", JSON.stringify(state), "base64url");
}
