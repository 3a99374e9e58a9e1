// A worked example of the access model. The expected values are model-derived: a language model worked them out
// from the written rules, apart from the code.

export const units = [
  { name: "eng" },
  { name: "sales" },
  { name: "platform", parent: "eng" },
  { name: "payments", parent: "eng" },
  { name: "sre", parent: "platform" },
  { name: "fraud", parent: "payments" },
];

export const servers = [
  { name: "github", auth: "bearer", approved: true, tools: ["get_issue", "create_issue", "delete_repo"] },
  { name: "pager", auth: "bearer", approved: true, tools: ["list", "page"] },
  { name: "ledger", auth: "bearer", approved: true, orgFallback: true, tools: ["read", "refund"] },
  { name: "wiki", auth: "none", approved: true, tools: ["search", "edit"] },
  { name: "crm", auth: "none", approved: false, tools: ["lookup"] },
];

export const bindings = [
  {
    server: "github",
    unit: "eng",
    visibility: "inherit_down",
    mode: "team_shared",
    approved: true,
    teamCredential: true,
  },
  {
    server: "github",
    unit: "payments",
    visibility: "private",
    mode: "per_agent",
    requirePerAgent: true,
    approved: true,
    teamCredential: true,
  },
  {
    server: "github",
    unit: "sre",
    visibility: "inherit_down",
    mode: "per_agent",
    requirePerAgent: true,
    approved: false,
  },
  {
    server: "pager",
    unit: "platform",
    visibility: "shared_siblings",
    mode: "team_shared",
    approved: true,
    teamCredential: true,
  },
  {
    server: "ledger",
    unit: "payments",
    visibility: "inherit_down",
    mode: "per_agent",
    approved: true,
    teamCredential: true,
  },
  { server: "ledger", unit: "sales", visibility: "inherit_down", mode: "team_shared", approved: true },
  { server: "ledger", unit: "sre", visibility: "inherit_down", mode: "per_agent", approved: true },
  { server: "wiki", unit: "eng", visibility: "private", mode: "team_shared", approved: true },
  { server: "crm", unit: "sales", visibility: "inherit_down", mode: "team_shared", approved: true },
];

export const agents = [
  { name: "builder", units: ["platform", "eng"], credentials: ["github"] },
  { name: "oncall", units: ["sre"] },
  { name: "refunder", units: ["payments"], credentials: ["github", "ledger"] },
  { name: "reporter", units: ["payments"] },
  { name: "sleuth", units: ["fraud"], allowlist: [{ server: "github", tool: "get_issue" }, { server: "ledger" }] },
  { name: "closer", units: ["sales"] },
];

export const rules = [
  { server: "github", tool: "delete_*", action: "deny" },
  { server: "github", tool: "delete_repo", action: "allow", unit: "platform" },
  { server: "github", tool: "create_issue", action: "deny", unit: "platform" },
  { server: "github", tool: "create_issue", action: "allow", agent: "oncall" },
  { server: "pager", tool: "page", action: "deny", unit: "platform" },
  { server: "ledger", tool: "refund", action: "require_approval" },
  { server: "ledger", tool: "refund", action: "allow", agent: "refunder" },
  { server: "ledger", tool: "*", except: ["read"], action: "deny", unit: "sales" },
];

/** Agent, unit, server, tool, the verdict on the team route, the reason of a denial or the credential, and why. */
export const cases = [
  [
    "builder",
    "platform",
    "github",
    "get_issue",
    "allow",
    "team:eng",
    "inherited; team_shared ignores the agent's own secret",
  ],
  ["builder", "platform", "github", "delete_repo", "deny", "denied_by_policy", "the org's deny is a floor"],
  ["builder", "platform", "wiki", "search", "deny", "not_bound", "private does not flow down"],
  ["builder", "eng", "wiki", "search", "allow", "none", "a direct member keeps the private binding"],
  ["builder", "eng", "github", "create_issue", "allow", "team:eng", "a child's rule does not flow up"],
  ["oncall", "sre", "github", "get_issue", "allow", "team:eng", "a pending binding hides nothing"],
  [
    "oncall",
    "sre",
    "github",
    "create_issue",
    "deny",
    "denied_by_policy",
    "an agent's allow cannot soften an ancestor's deny",
  ],
  ["oncall", "sre", "pager", "list", "deny", "not_bound", "shared_siblings does not reach the owner's children"],
  ["oncall", "sre", "ledger", "read", "deny", "credential_missing", "per_agent never uses the org fallback"],
  ["refunder", "payments", "github", "get_issue", "allow", "agent:refunder", "the unit's own binding wins"],
  [
    "refunder",
    "payments",
    "ledger",
    "refund",
    "allow",
    "agent:refunder",
    "short of a deny, the more specific rule wins",
  ],
  ["reporter", "payments", "github", "get_issue", "deny", "credential_missing", "require_per_agent fails closed"],
  ["reporter", "payments", "ledger", "read", "allow", "team:payments", "per_agent falls back to the team"],
  ["reporter", "payments", "ledger", "refund", "require_approval", "team:payments", "the org's rule"],
  ["reporter", "payments", "pager", "list", "allow", "team:platform", "a sibling's binding, with its secret"],
  [
    "reporter",
    "payments",
    "pager",
    "page",
    "deny",
    "denied_by_policy",
    "the owner's rules travel with a shared binding",
  ],
  ["sleuth", "fraud", "github", "get_issue", "allow", "team:eng", "a nearer private binding hides nothing"],
  ["sleuth", "fraud", "github", "create_issue", "deny", "not_in_allowlist", "the allowlist narrows"],
  ["sleuth", "fraud", "pager", "list", "deny", "not_bound", "shared_siblings does not reach the siblings' children"],
  ["closer", "sales", "ledger", "read", "allow", "org", "the org fallback"],
  ["closer", "sales", "ledger", "refund", "deny", "denied_by_policy", "only these tools"],
  ["closer", "sales", "crm", "lookup", "deny", "not_bound", "an approved binding of an unapproved server"],
];
