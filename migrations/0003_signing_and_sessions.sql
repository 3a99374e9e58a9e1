-- The keys that the control plane signs with, and the browsers in which people are signed in.

-- Every row is published. The private halves are in `instance_secrets`.
create table signing_keys (
  id uuid primary key,
  public_jwk jsonb not null,
  created_at timestamptz(3) not null default now(),
  signs_from timestamptz not null
);
grant select, insert, update, delete on signing_keys to teamgate_instance;

create table browser_sessions (
  org_id uuid not null default current_org(),
  hash text primary key,
  member_id uuid not null,
  expires_at timestamptz not null,
  foreign key (org_id, member_id) references members (org_id, id) on delete cascade
);
create index on browser_sessions (member_id);

alter table browser_sessions enable row level security, force row level security;
create policy tenant on browser_sessions using (org_id = current_org());
grant select, insert, update, delete on browser_sessions to teamgate_tenant;
