import { agent } from "./admin/agent.ts";
import { backup, restore } from "./admin/backup.ts";
import { binding } from "./admin/binding.ts";
import { budget } from "./admin/budget.ts";
import { compactMode } from "./admin/compact-mode.ts";
import { credential } from "./admin/credential.ts";
import { dispatcher } from "./admin/dispatcher.ts";
import { edges, edgeToken } from "./admin/edges.ts";
import { doctor, explain, matrix, whoCan } from "./admin/entitlements.ts";
import { flow } from "./admin/flow.ts";
import { group } from "./admin/group.ts";
import { held } from "./admin/held-call.ts";
import { detector, inspection } from "./admin/inspection.ts";
import { toolLabel } from "./admin/label.ts";
import { member, whoami } from "./admin/member.ts";
import { org } from "./admin/org.ts";
import { override } from "./admin/override.ts";
import { policy } from "./admin/policy.ts";
import { recording } from "./admin/recording.ts";
import { recoverAdmin } from "./admin/recover-admin.ts";
import { route } from "./admin/route.ts";
import { server } from "./admin/server.ts";
import { resume, suspend, suspensions } from "./admin/suspension.ts";
import { token } from "./admin/token.ts";
import { unit } from "./admin/unit.ts";
import { vault } from "./admin/vault.ts";
import { webhook } from "./admin/webhook.ts";
import { call, tools } from "./agent/commands.ts";
import { connect } from "./agent/connect.ts";
import { audit } from "./audit/commands.ts";
import type { CommandGroup } from "./command/definition.ts";
import { completionOf } from "./completion/command.ts";
import { login, logout } from "./identity/login.ts";
import { consent, signInLink } from "./identity/people.ts";
import { provider } from "./identity/provider.ts";
import { signingKey } from "./identity/signing-keys.ts";
import { issuer } from "./identity/workloads.ts";
import { previewable, withDryRun } from "./impact/dry-run.ts";
import { importCommand } from "./import/command.ts";
import { apply, exportOrg, plan } from "./org-file/commands.ts";
import { bridge } from "./serve/bridge.ts";
import { control, edge, up } from "./serve/commands.ts";

export const teamgate: CommandGroup = {
  summary: "A governed gateway for the Model Context Protocol",
  commands: {
    up,
    control,
    edge,
    bridge,
    org,
    unit: withDryRun(unit, "move"),
    member: withDryRun(member, "set-role", "remove-role", "delete"),
    token,
    agent: withDryRun(agent, "register", "set-units", "remove-unit", "set-allowlist", "offboard"),
    server: withDryRun(server, "update", "pick", "approve", "revoke", "delete", "accept"),
    import: importCommand,
    binding: withDryRun(binding, "update", "approve", "revoke", "delete"),
    credential: withDryRun(credential, "set", "delete"),
    policy: withDryRun(policy, "set", "promote", "delete"),
    override: withDryRun(override, "set", "delete"),
    label: withDryRun(toolLabel, "set", "delete"),
    flow: withDryRun(flow, "protect"),
    dispatcher: withDryRun(dispatcher, "declare", "dismiss", "reset"),
    group: withDryRun(group, "update", "delete"),
    inspection: withDryRun(inspection, "set", "delete"),
    detector: withDryRun(detector, "set"),
    recording: withDryRun(recording, "set", "delete"),
    budget,
    "compact-mode": compactMode,
    suspend: previewable(suspend),
    resume: previewable(resume),
    suspensions,
    held,
    webhook,
    export: exportOrg,
    plan,
    apply,
    login,
    logout,
    "sign-in-link": signInLink,
    consent,
    provider,
    issuer,
    connect,
    tools,
    call,
    matrix,
    explain,
    "who-can": whoCan,
    route,
    doctor,
    audit,
    whoami,
    edges,
    "edge-token": edgeToken,
    vault,
    "signing-key": signingKey,
    "recover-admin": recoverAdmin,
    backup,
    restore,
    completion: completionOf(() => teamgate),
  },
};
