// The one description of the file. Its types, its checks and the published JSON Schema all come from here.
// Lengths and the like are left to the API's own rules, which every change passes.

import * as z from "zod";
import { credential, secretName } from "./secrets.ts";

const text = z.string();
const name = text.min(1, "must not be empty.");
const serverName = text.regex(
  /^[a-z][a-z0-9-]{0,23}$/,
  "must be a server's name: a letter, then a-z, 0-9 and -, 24 at most.",
);
const unitPath = text.regex(/^[^/]+(\/[^/]+)*$/, "must be a unit's path, such as eng/platform.");
const pattern = text
  .min(1, "must not be empty.")
  .describe("Over the upstream's tool names. * matches any run of characters.");
const action = z.enum(["allow", "require_approval", "deny"]);
const label = z.enum(["private", "untrusted", "outbound"]);

function renamedFrom(former: z.ZodString): z.ZodOptional<z.ZodString> {
  return former.optional().describe("What it was called. It keeps its id, and all that belongs to it.");
}

const approval = {
  status: z
    .enum(["pending", "approved", "rejected", "revoked"])
    .optional()
    .describe("Without it, the file leaves the approval to others."),
  note: text.optional().describe("Why. It is recorded when the status changes."),
};

const org = z.strictObject({
  name: name.optional(),
  forbid_self_approval: z.boolean().optional().describe("Admins too may not approve a binding that they requested."),
  max_tool_name_length: z.int32().optional().describe("From 40 to 64."),
  audit_arguments: z.boolean().optional().describe("Records the arguments of every call, for every unit and server."),
  audit_retention_days: z.int32().optional().describe("0 keeps audit records for good."),
  payload_retention_days: z
    .int32()
    .optional()
    .describe("For recorded arguments and results. 0 keeps them as long as their records."),
});

const compact = z
  .boolean()
  .optional()
  .describe("Show two tools, search and call, in place of the list. Without it, the level above decides.");

const unit = z.strictObject({ renamed_from: renamedFrom(unitPath), compact });

const binding = z.strictObject({
  ...approval,
  visibility: z.enum(["inherit_down", "private", "shared_siblings"]).optional().meta({ default: "inherit_down" }),
  credential_mode: z.enum(["team_shared", "per_agent"]).optional().meta({ default: "team_shared" }),
  require_per_agent: z.boolean().optional().describe("With per_agent: an agent without its own credential is denied."),
  credential: credential.optional(),
});

const oauth = z.strictObject({
  grant_type: z
    .enum(["token_exchange", "client_credentials", "authorization_code"])
    .optional()
    .meta({ default: "token_exchange" }),
  token_url: text.optional(),
  scopes: z.array(text).optional(),
  issuer: text.optional(),
  audience: text.optional(),
  client_auth: z.enum(["basic", "post"]).optional(),
  authorization_params: z.array(text).optional().describe("With authorization_code: each as name=value."),
});

const dispatcher = z.union(
  [
    z.literal("dismissed"),
    z.strictObject({
      name_key: text.describe("The argument that holds a tool's name."),
      arguments_key: text.optional().describe("The one that holds its arguments, unless they stand beside the name."),
      calls_key: text.optional().describe("The argument that holds a call or a list of calls, each with those keys."),
    }),
  ],
  "must be dismissed, or have name_key and at most arguments_key and calls_key.",
);

const headerName = text.regex(/^[\w-]{1,64}$/, "must be a header's name: letters, digits, - and _, 64 at most.");

const secretPlace = z.union(
  [z.enum(["bearer", "variable"]), z.strictObject({ header: text }), z.strictObject({ query: text })],
  "must be bearer, variable, { header: NAME } or { query: NAME }. Its value goes in a credential.",
);

const openapi = z
  .strictObject({
    url: text.optional().describe("Where the document is fetched from, at each discovery."),
    file: name.optional().describe("The document's path, at or below this file's folder."),
    document: name.optional().describe("The document itself, as JSON or YAML text."),
    sha256: name.optional().describe("The digest of the document that the server has, which then stays."),
    tags: z.array(text).optional().describe("Only operations with one of these tags are tools."),
    methods: z.array(text).optional().describe("Only those with one of these methods, such as GET."),
    patterns: z
      .array(text)
      .optional()
      .describe("Only those that fit one of these: over paths if it starts with /, else over names."),
    except: z.array(text).optional().describe("Patterns of operations to leave out."),
  })
  .refine(
    ({ url, file, document, sha256 }) => [url, file, document, sha256].filter(Boolean).length === 1,
    "needs exactly one of url, file, document and sha256.",
  );

const server = z.strictObject({
  renamed_from: renamedFrom(serverName),
  description: text.optional(),
  url: text.describe("A new one deletes the server's stored secrets, and needs a new approval."),
  transport: z.enum(["streamable_http", "sse", "stdio", "openapi"]).optional().meta({ default: "streamable_http" }),
  openapi: openapi
    .optional()
    .describe("With transport: openapi, the REST API's document, and which operations are tools."),
  auth: z.enum(["none", "bearer", "oauth2", "xaa"]),
  bearer_header: text.optional().describe("The header for the token, in place of Authorization: Bearer."),
  plain_headers: z
    .record(headerName, text)
    .optional()
    .describe("Sent with each request. No secrets. A change counts as a new url."),
  named_secrets: z
    .record(secretName, secretPlace)
    .optional()
    .describe("With auth: bearer, where each of a credential's values is sent. A change counts as a new url."),
  oauth: oauth.optional(),
  auto_accept: z.boolean().optional().describe("Its new and changed definitions are pinned without review."),
  dispatchers: z
    .record(text, dispatcher)
    .optional()
    .describe("By tool: those that run other tools, or only look so. The rest go by their definitions."),
  labels: z
    .record(pattern, z.array(label))
    .optional()
    .describe("By pattern, all the labels of its tools. The rest count as the worst that their hints allow."),
  ...approval,
  limit: z.array(unitPath).optional().describe("The subtrees to which the approval is limited. It goes with a status."),
  fallback_credential: credential.optional(),
  bindings: z.record(unitPath, binding.nullable()).optional().describe("By the path of the unit."),
});

const agent = z.strictObject({
  renamed_from: renamedFrom(name),
  units: z
    .array(unitPath)
    .min(1, "needs at least one unit.")
    .optional()
    .describe("In the order in which they act for it. A personal agent (@name) has its person's, and takes none."),
  compact,
  allowlist: z
    .record(serverName, z.union([z.literal("all"), z.array(text)], "must be all, or a list of exact tool names."))
    .optional()
    .describe("By server. Without it the agent has all that its units have, and with {} nothing."),
  credentials: z.record(serverName, credential).optional().describe("By server."),
});

const scope = { unit: unitPath.optional(), agent: name.optional() };
const oneScope = [
  (given: { unit?: string; agent?: string }): boolean => given.unit === undefined || given.agent === undefined,
  "takes a unit or an agent, but not both.",
] as const;
const notBoth = { not: { required: ["unit", "agent"] } };

const hints = ["read_only", "destructive", "idempotent", "open_world"] as const;
const annotation = z.enum(hints.flatMap((hint) => [hint, `not_${hint}` as const]));

const rule = z
  .strictObject({
    server: text.regex(/^(\*|[a-z][a-z0-9-]{0,23})$/, 'must be a server\'s name, or "*" for every server.'),
    ...scope,
    tool: pattern,
    except: z.array(pattern).optional(),
    annotations: z.array(annotation).optional().describe("It matches only the tools that have all of these."),
    labels: z.array(label).optional().describe("It matches only the tools that have all of these."),
    after: z
      .array(label.exclude(["outbound"]))
      .optional()
      .describe("Makes it a flow rule, which holds only once the agent has read all of these."),
    quiet_seconds: z.int32().optional().describe("With after: how long a read counts. An hour by default."),
    condition: text.optional().describe("CEL over the arguments, such as args.amount > 500."),
    action,
    enforced: z.boolean().optional().describe("No allow waives this require_approval."),
    monitor: z.boolean().optional().describe("It stops no call, and is named in the records of those that it would."),
    message: text.optional().describe("One line for the agent whose call it stops, and for its person."),
  })
  .refine(...oneScope)
  .meta({ ...notBoth, description: "With neither a unit nor an agent, it holds for the org." });

const budget = z
  .strictObject({
    server: serverName.optional().describe("Without it, all servers are counted together."),
    ...scope,
    tool: pattern.optional(),
    calls: z.int32(),
    window_seconds: z.int32(),
    per_agent: z.boolean().optional().describe("Each agent has a count of its own."),
  })
  .refine(...oneScope)
  .meta({ ...notBoth, description: "With neither a unit nor an agent, it holds for the org." });

const detector = z
  .strictObject({
    pattern: text.optional().describe("An RE2 expression."),
    words: z.array(text).optional().describe("Whole words or phrases, in any letter case."),
    url: text.optional().describe("An outside inspector."),
    timeout_ms: z.int32().optional().describe("How long the outside inspector may take. The default is 2000."),
  })
  .describe("It has exactly one of pattern, words and url.");

const recording = z
  .strictObject({
    server: z
      .union([serverName, z.literal("*")])
      .optional()
      .describe("Without it, every server."),
    unit: scope.unit,
    tool: pattern.optional(),
    direction: z.enum(["arguments", "results"]),
  })
  .meta({ description: "Without a unit, it holds for the org." });

const inspection = z
  .strictObject({
    server: z
      .union([serverName, z.literal("*")])
      .optional()
      .describe("Without it, every server."),
    ...scope,
    tool: pattern.optional(),
    direction: z.enum(["arguments", "results"]),
    detectors: z.array(text).min(1),
    action: z.enum(["monitor", "redact", "require_approval", "block"]),
  })
  .refine(...oneScope)
  .meta({ ...notBoth, description: "With neither a unit nor an agent, it holds for the org." });

const override = z
  .strictObject({
    server: serverName,
    unit: unitPath.optional(),
    tool: name.describe("The server's own name for it."),
    name: text.optional().describe("What agents call it."),
    description: text.optional().describe("In place of the server's."),
    fixed_arguments: z
      .union([z.record(text, z.unknown()), text], "must be a map of arguments, or a JSON object in quotes.")
      .optional()
      .describe("The edge sets these, whatever an agent sends. JSON text keeps a long number's digits."),
  })
  .meta({ description: "Without a unit, it holds for the org." });

const group = z.strictObject({ renamed_from: renamedFrom(name), servers: z.array(serverName) });

const roles = {
  role: z.enum(["none", "auditor", "admin"]).optional().meta({ default: "none", description: "In the org." }),
  units: z.record(unitPath, z.enum(["member", "manager"])).optional(),
};

const member = z.strictObject({
  renamed_from: renamedFrom(name),
  kind: z.enum(["person", "service"]).optional().meta({ default: "person" }),
  ...roles,
});

const assertion = z
  .strictObject({
    name: text.max(200, "must be at most 200 characters.").optional(),
    ...scope,
    except_units: z.array(unitPath).optional().describe("Subtrees that it does not speak of."),
    except_agents: z.array(name).optional(),
    server: serverName,
    tool: pattern,
    except: z.array(pattern).optional(),
    undiscovered: z.boolean().optional().describe("Judge this exact name even if no discovery has found it."),
    verdict: z
      .union(
        [action, z.array(action).min(1)],
        "must be allow, require_approval or deny, or a list of those that are acceptable.",
      )
      .describe("The verdict that every caller must get for every matching tool, or those that are acceptable."),
  })
  .refine(...oneScope)
  .refine((it) => !(it.undiscovered && it.tool.includes("*")), "needs an exact tool name, since it is undiscovered.")
  .meta({
    ...notBoth,
    description: "About one agent, about a unit with all below it, or with neither about everyone.",
  });

const noExposure = z
  .strictObject({
    name: text.max(200, "must be at most 200 characters.").optional(),
    ...scope,
    except_agents: z.array(name).optional(),
  })
  .refine(...oneScope)
  .meta({ ...notBoth, description: "About one agent, those of a unit and all below it, or with neither about all." });

export const orgFile = z
  .strictObject({
    version: z.literal(1),
    org: org.optional().describe("A setting that is left out stays as it is."),
    units: z.record(unitPath, unit.nullable()).optional().describe("By path."),
    servers: z.record(serverName, server).optional(),
    agents: z.record(name, agent).optional(),
    rules: z.array(rule).optional(),
    budgets: z.array(budget).optional(),
    overrides: z.array(override).optional(),
    detectors: z.record(name, detector).optional().describe("The org's own, by name."),
    inspections: z.array(inspection).optional(),
    recordings: z.array(recording).optional(),
    groups: z.record(name, group).optional(),
    members: z.record(name, member.nullable()).optional(),
    provider_groups: z
      .record(text, z.strictObject(roles))
      .optional()
      .describe("The roles that groups of the identity provider give."),
    assert_no_exposure: z
      .array(noExposure)
      .optional()
      .describe("Assertions that no agent holds private, untrusted and outbound tools with no rule between."),
    assertions: z.array(assertion).optional().describe("A plan in which one does not hold cannot be applied."),
  })
  .meta({ title: "Teamgate org file", description: "A section that is left out is neither changed nor pruned." });

export type OrgFile = z.infer<typeof orgFile>;
export type RecordingSpec = z.infer<typeof recording>;
export type OrgSpec = z.infer<typeof org>;
export type UnitSpec = z.infer<typeof unit>;
export type ServerSpec = z.infer<typeof server>;
export type BindingSpec = z.infer<typeof binding>;
export type AgentSpec = z.infer<typeof agent>;
export type RuleSpec = z.infer<typeof rule>;
export type BudgetSpec = z.infer<typeof budget>;
export type DetectorSpec = z.infer<typeof detector>;
export type InspectionSpec = z.infer<typeof inspection>;
export type OverrideSpec = z.infer<typeof override>;
export type GroupSpec = z.infer<typeof group>;
export type MemberSpec = z.infer<typeof member>;
export type RolesSpec = Pick<MemberSpec, keyof typeof roles>;
export type AssertionSpec = z.infer<typeof assertion>;

/** The file's JSON Schema in draft 7, which every editor's YAML support reads. */
export function jsonSchemaText(): string {
  return `${JSON.stringify(z.toJSONSchema(orgFile, { target: "draft-7" }), undefined, 2)}\n`;
}
