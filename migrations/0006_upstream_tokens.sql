-- Tokens for upstreams: delegated catalogs, grants and their connect links.

alter table catalogs
  add agent_id uuid,
  -- When that agent last needed it. The catalog of an idle agent rests, with `due_at` at infinity.
  add used_at timestamptz,
  add foreign key (org_id, agent_id) references agents (org_id, id) on delete cascade,
  drop constraint catalog_owner,
  add constraint catalog_owner unique nulls not distinct (server_id, credential_id, agent_id);
create index on catalogs (agent_id);

alter table credentials
  -- How often a grant was refreshed. A refresh is stored only over the one that it started from.
  add refreshes integer not null default 0,
  -- Until then one replica may use the refresh token. A time in the past means that its outcome is unknown.
  add claimed_until timestamptz,
  add problem text not null default '';

-- A client that an admin registered by hand at a server's authorization server.
create table upstream_clients (
  org_id uuid not null default current_org(),
  id uuid primary key default gen_random_uuid(),
  server_id uuid not null unique,
  client_id text not null,
  issuer text not null,
  key_version integer not null references root_keys,
  ciphertext bytea not null,
  foreign key (org_id, server_id) references servers (org_id, id) on delete cascade
);

create table connect_links (
  org_id uuid not null default current_org(),
  id uuid primary key default gen_random_uuid(),
  server_id uuid not null,
  member_id uuid not null,
  unit_id uuid,
  agent_id uuid,
  expires_at timestamptz(3) not null,
  -- From the person's consent on: the hash of `state`, and the sealed client, endpoints and PKCE verifier.
  state_hash text unique,
  key_version integer references root_keys,
  ciphertext bytea,
  check ((unit_id is null) <> (agent_id is null)),
  unique nulls not distinct (server_id, member_id, unit_id, agent_id),
  foreign key (org_id, server_id) references servers (org_id, id) on delete cascade,
  foreign key (org_id, member_id) references members (org_id, id) on delete cascade,
  foreign key (org_id, unit_id) references units (org_id, id) on delete cascade,
  foreign key (org_id, agent_id) references agents (org_id, id) on delete cascade
);
create index on connect_links (org_id, expires_at);

do $$
declare
  name text;
begin
  foreach name in array array['upstream_clients', 'connect_links'] loop
    execute format('alter table %I enable row level security, force row level security', name);
    execute format('create policy tenant on %I using (org_id = current_org())', name);
    execute format('grant select, insert, update, delete on %I to teamgate_tenant', name);
  end loop;
end
$$;
