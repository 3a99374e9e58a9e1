-- The access model. Foreign keys are checked past row-level security, so each of them includes the org.

create function current_org() returns uuid language sql stable
  return nullif(current_setting('app.org_id', true), '')::uuid;

create table orgs (
  id uuid primary key default current_org(),
  name text collate "C" not null,
  forbid_self_approval boolean not null default false,
  max_tool_name_length integer not null default 64 check (max_tool_name_length between 40 and 64),
  audit_sequence bigint not null default 0,
  created_at timestamptz(3) not null default now()
);

-- It outlives its org, since edges must hear of a deletion too.
create table org_revisions (
  org_id uuid primary key default current_org(),
  revision bigint not null
);
create index on org_revisions (revision);

create table units (
  org_id uuid not null default current_org() references orgs on delete cascade,
  id uuid primary key,
  parent_id uuid,
  name text collate "C" not null,
  -- Derived from the parents: the ids, and the names, from the top down to this unit.
  lineage uuid[] not null,
  path text collate "C" not null,
  created_at timestamptz(3) not null default now(),
  unique (org_id, id),
  foreign key (org_id, parent_id) references units (org_id, id),
  constraint unit_name unique nulls not distinct (org_id, parent_id, name)
);
create index on units (org_id, name);

create table members (
  org_id uuid not null default current_org() references orgs on delete cascade,
  id uuid primary key default gen_random_uuid(),
  name text collate "C" not null,
  kind text not null check (kind in ('person', 'service')),
  org_role text not null check (org_role in ('none', 'auditor', 'admin')),
  operator boolean not null default false check (org_role = 'admin' or not operator),
  created_at timestamptz(3) not null default now(),
  unique (org_id, id),
  constraint member_name unique (org_id, name)
);

create table member_units (
  org_id uuid not null default current_org(),
  member_id uuid not null,
  unit_id uuid not null,
  role text not null check (role in ('member', 'manager')),
  primary key (member_id, unit_id),
  foreign key (org_id, member_id) references members (org_id, id) on delete cascade,
  foreign key (org_id, unit_id) references units (org_id, id) on delete cascade
);
create index on member_units (unit_id);

create table member_tokens (
  org_id uuid not null default current_org(),
  id uuid primary key default gen_random_uuid(),
  member_id uuid not null,
  name text not null,
  hash text not null unique,
  hint text not null,
  created_at timestamptz(3) not null default now(),
  expires_at timestamptz(3),
  revoked_at timestamptz(3),
  foreign key (org_id, member_id) references members (org_id, id) on delete cascade
);
create index on member_tokens (member_id);

create table servers (
  org_id uuid not null default current_org() references orgs on delete cascade,
  id uuid primary key default gen_random_uuid(),
  name text collate "C" not null check (name ~ '^[a-z][a-z0-9-]{0,23}$'),
  description text not null,
  url text not null,
  transport text not null check (transport in ('streamable_http', 'sse', 'stdio')),
  auth_mode text not null check (auth_mode in ('none', 'bearer', 'oauth2', 'xaa')),
  bearer_header text not null,
  oauth jsonb,
  status text not null default 'pending' check (status in ('pending', 'approved', 'rejected', 'revoked')),
  decided_by jsonb,
  decided_at timestamptz(3),
  decision_note text not null default '',
  -- No foreign key: deleting the last unit named here must not lift the limit.
  limit_unit_ids uuid[],
  registered_by jsonb not null,
  created_at timestamptz(3) not null default now(),
  unique (org_id, id),
  constraint server_name unique (org_id, name)
);

create table bindings (
  org_id uuid not null default current_org() references orgs on delete cascade,
  id uuid primary key default gen_random_uuid(),
  sequence bigint generated always as identity,
  server_id uuid not null,
  unit_id uuid not null,
  visibility text not null check (visibility in ('private', 'inherit_down', 'shared_siblings')),
  credential_mode text not null check (credential_mode in ('team_shared', 'per_agent')),
  require_per_agent boolean not null check (credential_mode = 'per_agent' or not require_per_agent),
  status text not null default 'pending' check (status in ('pending', 'approved', 'rejected', 'revoked')),
  decided_by jsonb,
  decided_at timestamptz(3),
  decision_note text not null default '',
  -- The latest approval, which a revocation leaves in place.
  approved_by_admin boolean not null default false,
  -- Never cleared, or a manager could loosen the binding by revoking and approving it first.
  ever_approved_by_admin boolean not null default false,
  requested_by jsonb not null,
  created_at timestamptz(3) not null default now(),
  unique (org_id, server_id, id),
  foreign key (org_id, server_id) references servers (org_id, id) on delete cascade,
  foreign key (org_id, unit_id) references units (org_id, id),
  constraint binding_unit unique (unit_id, server_id)
);
create index on bindings (org_id) where visibility = 'shared_siblings';

create table agents (
  org_id uuid not null default current_org() references orgs on delete cascade,
  id uuid primary key default gen_random_uuid(),
  name text collate "C" not null,
  -- Apart from the entries, because an empty allowlist allows nothing and none allows everything.
  has_allowlist boolean not null default false,
  created_at timestamptz(3) not null default now(),
  offboarded_at timestamptz(3),
  unique (org_id, id)
);
create unique index agent_name on agents (org_id, name) where offboarded_at is null;

create table agent_units (
  org_id uuid not null default current_org(),
  agent_id uuid not null,
  unit_id uuid not null,
  position integer not null,
  primary key (agent_id, unit_id),
  foreign key (org_id, agent_id) references agents (org_id, id) on delete cascade,
  foreign key (org_id, unit_id) references units (org_id, id) on delete cascade
);
create index on agent_units (unit_id);

create table allowlist_entries (
  org_id uuid not null default current_org(),
  agent_id uuid not null,
  position integer not null,
  server_id uuid not null,
  tool text,
  primary key (agent_id, position),
  foreign key (org_id, agent_id) references agents (org_id, id) on delete cascade,
  foreign key (org_id, server_id) references servers (org_id, id) on delete cascade
);
create index on allowlist_entries (server_id);

create table agent_keys (
  org_id uuid not null default current_org(),
  id uuid primary key default gen_random_uuid(),
  agent_id uuid not null,
  name text not null,
  hash text not null unique,
  hint text not null,
  created_at timestamptz(3) not null default now(),
  expires_at timestamptz(3),
  revoked_at timestamptz(3),
  foreign key (org_id, agent_id) references agents (org_id, id) on delete cascade
);
create index on agent_keys (agent_id);

-- With neither a binding nor an agent, it is the org fallback.
create table credentials (
  org_id uuid not null default current_org(),
  id uuid primary key default gen_random_uuid(),
  server_id uuid not null,
  binding_id uuid,
  agent_id uuid,
  version integer not null default 1,
  key_version integer not null references root_keys,
  ciphertext bytea not null,
  set_by jsonb not null,
  set_at timestamptz(3) not null default now(),
  created_at timestamptz(3) not null default now(),
  check (binding_id is null or agent_id is null),
  unique (org_id, server_id, id),
  constraint credential_scope unique nulls not distinct (server_id, binding_id, agent_id),
  foreign key (org_id, server_id) references servers (org_id, id) on delete cascade,
  foreign key (org_id, server_id, binding_id) references bindings (org_id, server_id, id) on delete cascade,
  foreign key (org_id, agent_id) references agents (org_id, id) on delete cascade
);
create index on credentials (binding_id);
create index on credentials (agent_id);

-- With neither a unit nor an agent, it is the org's.
create table rules (
  org_id uuid not null default current_org(),
  id uuid primary key default gen_random_uuid(),
  server_id uuid not null,
  unit_id uuid,
  agent_id uuid,
  pattern text not null,
  exceptions text[] not null,
  action text not null check (action in ('allow', 'require_approval', 'deny')),
  set_by jsonb not null,
  set_at timestamptz(3) not null default now(),
  created_at timestamptz(3) not null default now(),
  check (unit_id is null or agent_id is null),
  foreign key (org_id, server_id) references servers (org_id, id) on delete cascade,
  foreign key (org_id, unit_id) references units (org_id, id) on delete cascade,
  foreign key (org_id, agent_id) references agents (org_id, id) on delete cascade
);
-- Hashed, since a pattern can be longer than an index entry.
create unique index on rules (server_id, unit_id, agent_id, md5(pattern)) nulls not distinct;
create index on rules (unit_id);
create index on rules (agent_id);
create index on rules (org_id, created_at, id);

create table groups (
  org_id uuid not null default current_org() references orgs on delete cascade,
  id uuid primary key default gen_random_uuid(),
  name text collate "C" not null,
  created_at timestamptz(3) not null default now(),
  unique (org_id, id),
  constraint group_name unique (org_id, name)
);

create table group_servers (
  org_id uuid not null default current_org(),
  group_id uuid not null,
  server_id uuid not null,
  position integer not null,
  primary key (group_id, server_id),
  foreign key (org_id, group_id) references groups (org_id, id) on delete cascade,
  foreign key (org_id, server_id) references servers (org_id, id) on delete cascade
);
create index on group_servers (server_id);

-- Stored by digest, so that a thousand credentials that see the same tools share one row.
create table catalog_contents (
  org_id uuid not null default current_org(),
  server_id uuid not null,
  digest text not null,
  protocol_version text not null,
  tools text[] not null,
  prompts text[] not null,
  -- A teamgate.v1.Catalog as JSON. Its definitions are strings, so they keep their exact bytes.
  content text not null,
  primary key (org_id, server_id, digest),
  foreign key (org_id, server_id) references servers (org_id, id) on delete cascade
);
create index on catalog_contents (org_id, digest);

-- One for each credential, or one without a credential for a server that needs none.
create table catalogs (
  org_id uuid not null default current_org(),
  id uuid primary key default gen_random_uuid(),
  server_id uuid not null,
  credential_id uuid,
  digest text,
  -- Null while the server may not be contacted.
  due_at timestamptz,
  -- Lists wait until then for a first discovery.
  awaited_until timestamptz,
  -- A change was reported after the latest attempt began.
  stale boolean not null default false,
  started_attempt integer not null default 0,
  started_at timestamptz,
  stored_attempt integer not null default 0,
  attempted_at timestamptz(3),
  discovered_at timestamptz(3),
  failures integer not null default 0,
  error text not null default '',
  warnings text[] not null default '{}',
  created_at timestamptz(3) not null default now(),
  constraint catalog_owner unique nulls not distinct (server_id, credential_id),
  foreign key (org_id, server_id) references servers (org_id, id) on delete cascade,
  foreign key (org_id, server_id, credential_id) references credentials (org_id, server_id, id) on delete cascade,
  foreign key (org_id, server_id, digest) references catalog_contents
);
create index on catalogs (server_id, digest);
create index on catalogs (due_at) where due_at is not null;
create index on catalogs (org_id, awaited_until) where awaited_until is not null;

create table audit_events (
  org_id uuid not null default current_org() references orgs on delete cascade,
  sequence bigint not null,
  at timestamptz(3) not null default clock_timestamp(),
  -- No foreign keys: the record outlives what it speaks of.
  member_id uuid,
  member_name text not null,
  token_id uuid,
  action text not null,
  outcome text not null check (outcome in ('done', 'refused')),
  reason text not null,
  message text not null,
  subject_ids uuid[] not null,
  changes jsonb not null,
  primary key (org_id, sequence)
);

-- Forced, so that it binds the tables' owner too. A later migration that rewrites rows must lift it meanwhile.
do $$
declare
  name text;
begin
  foreach name in array array[
    'orgs', 'org_revisions', 'units', 'members', 'member_units', 'member_tokens', 'servers', 'bindings', 'agents',
    'agent_units', 'allowlist_entries', 'agent_keys', 'credentials', 'rules', 'groups', 'group_servers',
    'catalog_contents', 'catalogs', 'audit_events'
  ] loop
    execute format('alter table %I enable row level security, force row level security', name);
    execute format(
      'create policy tenant on %I using (%I = current_org())', name, case name when 'orgs' then 'id' else 'org_id' end
    );
    execute format('grant select, insert, update, delete on %I to teamgate_tenant', name);
  end loop;
end
$$;
revoke update, delete on audit_events from teamgate_tenant;

-- The look-ups across tenants: these columns, read only, and nothing else.
grant select (id, name, forbid_self_approval, max_tool_name_length, created_at) on orgs to teamgate_instance;
grant select (org_id, revision) on org_revisions to teamgate_instance;
grant select (org_id, hash, expires_at, revoked_at) on member_tokens, agent_keys to teamgate_instance;
grant select (org_id, id) on units, groups, servers to teamgate_instance;
grant select (org_id, id, server_id, due_at, awaited_until) on catalogs to teamgate_instance;
create policy lookup on orgs for select to teamgate_instance using (true);
create policy lookup on org_revisions for select to teamgate_instance using (true);
create policy lookup on member_tokens for select to teamgate_instance using (true);
create policy lookup on agent_keys for select to teamgate_instance using (true);
create policy lookup on units for select to teamgate_instance using (true);
create policy lookup on groups for select to teamgate_instance using (true);
create policy lookup on servers for select to teamgate_instance using (true);
create policy lookup on catalogs for select to teamgate_instance using (true);
