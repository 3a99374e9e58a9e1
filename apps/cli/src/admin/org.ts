import type { Org } from "@teamgate/api";
import { count } from "@teamgate/wording";
import { type CommandGroup, command, destructiveCommand, listCommand } from "../command/definition.ts";
import { optional, required } from "../command/parameters.ts";
import { integer, word, yesOrNo } from "../command/values.ts";
import { created, id, name } from "../parts/cells.ts";
import { issue, saveTo } from "../parts/issued-tokens.ts";
import { orgRef } from "../parts/references.ts";
import { all } from "../session/session.ts";
import type { Columns } from "../terminal/output.ts";

const columns: Columns<Org> = {
  name,
  "forbid self-approval": (org) => org.forbidSelfApproval,
  "max tool name length": (org) => org.maxToolNameLength,
  created,
  id,
};

const ownColumns: Columns<Org> = {
  ...columns,
  "audit arguments": (org) => org.auditArguments,
  "audit retention": ({ auditRetentionDays: days }) => (days === 0 ? "for good" : count(days, "day")),
  "payload retention": ({ payloadRetentionDays: days }) => (days === 0 ? "as their records" : count(days, "day")),
};

export const org: CommandGroup = {
  summary: "Tenants",
  commands: {
    create: command({
      summary: "Create an org, and print its first admin's token (operator only)",
      args: { name: required(word("name")) },
      flags: { saveTo },
      async run({ name, saveTo }, session) {
        const create = () => session.api.orgs.createOrg({ name });
        await issue(session, saveTo, "adminToken", create, (reply) => `Created org ${name} (${reply.org?.id}).`);
        session.out.note("To work in that org, give its admin's token with --token-file or TEAMGATE_TOKEN.");
      },
    }),
    get: command({
      summary: "Show your org",
      async run(_, { api, out }) {
        const reply = await api.orgs.getOrg({});
        await out.item(reply, reply.org, ownColumns);
      },
    }),
    list: listCommand({
      summary: "List the orgs (operator only)",
      run: async (_, { api, out }) => out.list(await all(api.orgs.listOrgs, {}, "orgs"), columns),
    }),
    update: destructiveCommand({
      summary: "Change your org's name or settings",
      flags: {
        name: optional(word("name"), "The new name"),
        forbidSelfApproval: optional(yesOrNo, "Whether admins too need someone else to approve their bindings"),
        maxToolNameLength: optional(integer(40, 64), "The longest tool name that agents are shown, from 40 to 64"),
        auditArguments: optional(yesOrNo, "Whether the arguments of all calls are recorded. See `teamgate recording`"),
        auditRetentionDays: optional(integer(0, 36_500), "Delete audit records after this many days, or never for 0"),
        payloadRetentionDays: optional(
          integer(0, 36_500),
          "Delete recorded payloads after this many days, or with their records for 0",
        ),
      },
      needsOneOf: [
        "name",
        "forbidSelfApproval",
        "maxToolNameLength",
        "auditArguments",
        "auditRetentionDays",
        "payloadRetentionDays",
      ],
      async run(
        { name, forbidSelfApproval, maxToolNameLength, auditArguments, auditRetentionDays, payloadRetentionDays },
        session,
      ) {
        const { api, out, confirm } = session;
        if (auditRetentionDays)
          await confirm(`This deletes audit records once they are ${count(auditRetentionDays, "day")} old.`);
        if (payloadRetentionDays)
          await confirm(`This deletes recorded payloads once they are ${count(payloadRetentionDays, "day")} old.`);
        const audit = { auditArguments, auditRetentionDays, payloadRetentionDays };
        const reply = await api.orgs.updateOrg({ name, forbidSelfApproval, maxToolNameLength, ...audit });
        await out.item(reply, reply.org, ownColumns);
      },
    }),
    delete: destructiveCommand({
      summary: "Delete an org with everything in it (operator only)",
      args: { org: required(orgRef) },
      async run({ org }, { api, out, confirm }) {
        await confirm(`This deletes org ${org.name} with all its units, agents, secrets and audit log.`);
        out.done(await api.orgs.deleteOrg({ orgId: org.id, confirmName: org.name }), `Deleted org ${org.name}.`);
      },
    }),
  },
};
