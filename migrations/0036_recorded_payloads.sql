-- Which calls have their arguments or results recorded, and what was recorded of them.

alter table orgs no force row level security;

create table recordings (
  org_id uuid not null default current_org() references orgs on delete cascade,
  id uuid primary key default gen_random_uuid(),
  unit_id uuid,
  -- Every input to views has this column. A recording is the org's or a unit's.
  agent_id uuid check (agent_id is null),
  -- Null for every server.
  server_id uuid,
  pattern text not null,
  direction text not null check (direction in ('arguments', 'results')),
  set_by jsonb not null,
  set_at timestamptz(3) not null default now(),
  created_at timestamptz(3) not null default now(),
  foreign key (org_id, server_id) references servers (org_id, id) on delete cascade,
  foreign key (org_id, unit_id) references units (org_id, id) on delete cascade
);
create unique index on recordings (org_id, unit_id, server_id, md5(pattern), direction) nulls not distinct;
create index on recordings (agent_id) where agent_id is not null;
create index on recordings (org_id, server_id) where coalesce(unit_id, agent_id) is null;
create index on recordings (org_id, created_at, id);

-- An org that recorded arguments goes on doing so, and keeps them for as long as it did.
alter table orgs add column payload_retention_days integer not null default 30;
update orgs set payload_retention_days = 0 where audit_arguments;
insert into recordings (org_id, pattern, direction, set_by)
select id, '*', 'arguments', '{"name": "upgrade"}' from orgs where audit_arguments;
alter table orgs drop audit_arguments;

-- No hash of the chain covers a payload, so it can be deleted before its record.
create table payloads (
  org_id uuid not null default current_org() references audit_chains on delete cascade,
  request_id uuid not null,
  key_version integer not null references root_keys,
  ciphertext bytea not null,
  primary key (org_id, request_id)
);

alter table orgs force row level security;

alter table recordings enable row level security, force row level security;
create policy tenant on recordings using (org_id = current_org());
grant select, insert, delete on recordings to teamgate_tenant;

alter table payloads enable row level security, force row level security;
create policy tenant on payloads using (org_id = current_org());
grant select, insert, update, delete on payloads to teamgate_tenant;
