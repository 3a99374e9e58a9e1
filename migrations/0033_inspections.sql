-- Inspections of arguments and results, and an org's own detectors.

create table detectors (
  org_id uuid not null default current_org() references orgs on delete cascade,
  id uuid primary key default gen_random_uuid(),
  name text not null,
  -- A detector has a pattern, words, or an outside inspector's URL. The other two are empty.
  pattern text not null,
  words text[] not null,
  url text not null,
  timeout_ms integer not null,
  -- The secret that signs requests to an outside inspector.
  ciphertext bytea,
  key_version integer references root_keys,
  -- Rises with each change. Edges know a definition by it.
  version integer not null,
  set_by jsonb not null,
  set_at timestamptz(3) not null default now(),
  created_at timestamptz(3) not null default now(),
  check ((pattern <> '')::int + (cardinality(words) > 0)::int + (url <> '')::int = 1),
  check ((url <> '') = (ciphertext is not null)),
  unique (org_id, name)
);

create table inspections (
  org_id uuid not null default current_org() references orgs on delete cascade,
  id uuid primary key default gen_random_uuid(),
  unit_id uuid,
  agent_id uuid,
  -- Null for every server.
  server_id uuid,
  pattern text not null,
  direction text not null check (direction in ('arguments', 'results')),
  -- The sorted names of built-in detectors and of the org's own.
  detectors text[] not null check (cardinality(detectors) > 0),
  action text not null check (action in ('monitor', 'redact', 'require_approval', 'block')),
  authority uuid[] not null default '{}',
  self_imposed boolean not null default false,
  set_by jsonb not null,
  set_at timestamptz(3) not null default now(),
  created_at timestamptz(3) not null default now(),
  check (unit_id is null or agent_id is null),
  check (direction = 'arguments' or action <> 'require_approval'),
  foreign key (org_id, server_id) references servers (org_id, id) on delete cascade,
  foreign key (org_id, unit_id) references units (org_id, id) on delete cascade,
  foreign key (org_id, agent_id) references agents (org_id, id) on delete cascade
);
create unique index on inspections (org_id, unit_id, agent_id, server_id, md5(pattern), direction, detectors)
  nulls not distinct;
create index on inspections (agent_id) where agent_id is not null;
create index on inspections (org_id, server_id) where coalesce(unit_id, agent_id) is null;
create index on inspections (org_id, created_at, id);

alter table detectors enable row level security, force row level security;
create policy tenant on detectors using (org_id = current_org());
grant select, insert, update, delete on detectors to teamgate_tenant;

alter table inspections enable row level security, force row level security;
create policy tenant on inspections using (org_id = current_org());
grant select, insert, update, delete on inspections to teamgate_tenant;

-- For finding the calls that have findings.
create index audit_calls_detailed on audit_calls (org_id, second) where details <> '';
