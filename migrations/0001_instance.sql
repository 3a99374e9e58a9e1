-- What belongs to the instance as a whole, and the two roles that all later queries run under.

do $$
declare
  name text;
begin
  foreach name in array array['teamgate_tenant', 'teamgate_instance'] loop
    -- Roles belong to the cluster, so another database may have made them, even just now.
    begin
      if not exists (select from pg_roles where rolname = name) then
        execute format('create role %I nologin nobypassrls', name);
      end if;
    exception when duplicate_object or unique_violation then
      null;
    end;
    begin
      execute format('set local role %I', name);
      reset role;
    exception when insufficient_privilege then
      execute format('grant %I to %I', name, current_user);
    end;
    if not has_schema_privilege(name, current_schema(), 'usage') then
      execute format('grant usage on schema %I to %I', current_schema(), name);
    end if;
  end loop;
end
$$;

create table instance (
  singleton boolean primary key default true check (singleton),
  -- The org of the operators.
  home uuid not null,
  -- A row and not a sequence: its lock makes revisions commit in order.
  revision bigint not null default 0,
  epoch uuid not null default gen_random_uuid(),
  epoch_changed_at timestamptz
);

-- Which root keys exist. The keys themselves are never stored.
create table root_keys (
  version integer primary key,
  fingerprint text not null unique,
  state text not null check (state in ('active', 'retiring', 'retired')),
  created_at timestamptz(3) not null default now()
);
create unique index root_keys_one_active on root_keys (state) where state = 'active';

create table instance_secrets (
  name text primary key,
  key_version integer not null references root_keys,
  ciphertext bytea not null
);

-- The running control planes, and the root keys that each has.
create table replicas (
  id uuid primary key,
  url text not null,
  fingerprints text[] not null,
  seen_at timestamptz not null
);

create table edge_tokens (
  id uuid primary key default gen_random_uuid(),
  name text not null,
  hash text not null unique,
  hint text not null,
  created_at timestamptz(3) not null default now(),
  revoked_at timestamptz(3)
);

create table edge_leases (
  id uuid primary key,
  edge_token_id uuid not null references edge_tokens,
  url text not null,
  applied_revision bigint not null,
  expires_at timestamptz not null,
  -- Kept for a while, so that a poll still on its way cannot bring the lease back.
  released boolean not null default false
);

grant select, insert, update, delete
  on instance, root_keys, instance_secrets, replicas, edge_tokens, edge_leases to teamgate_instance;
grant select (epoch, revision), update (revision) on instance to teamgate_tenant;
grant select on root_keys to teamgate_tenant;
