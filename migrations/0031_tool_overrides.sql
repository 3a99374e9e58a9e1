-- Overrides: a tool's name, description and fixed arguments, for the org or a unit.

create table tool_overrides (
  org_id uuid not null default current_org() references orgs on delete cascade,
  id uuid primary key default gen_random_uuid(),
  server_id uuid not null,
  -- Null for the org.
  unit_id uuid,
  tool text not null,
  -- These three are empty where the tool stays as it is.
  name text not null,
  description text not null,
  -- A JSON object. It is text, since jsonb would write its numbers anew.
  fixed_arguments text not null,
  -- Whose managers may change or remove a fixed argument. Empty for admins only.
  authority uuid[] not null,
  set_by jsonb not null,
  set_at timestamptz(3) not null default now(),
  created_at timestamptz(3) not null default clock_timestamp(),
  foreign key (org_id, server_id) references servers (org_id, id) on delete cascade,
  foreign key (org_id, unit_id) references units (org_id, id) on delete cascade
);
-- Hashed, since a tool's name can be longer than an index entry.
create unique index on tool_overrides (server_id, unit_id, md5(tool)) nulls not distinct;
create index on tool_overrides (unit_id);
create index on tool_overrides (org_id, created_at, id);

alter table tool_overrides enable row level security, force row level security;
create policy tenant on tool_overrides using (org_id = current_org());
grant select, insert, update, delete on tool_overrides to teamgate_tenant;
