-- Who callers are: OAuth clients, trusted issuers, and people with their provider, consents and personal agents.

-- What the authorization server keeps before it knows an org: registrations, requests, codes and refresh tokens.
create table oauth_artifacts (
  model text not null,
  -- Of the id, which for a code or a token is the secret itself.
  hash text not null,
  payload text not null,
  grant_id text,
  -- A code or token was redeemed, or a person consented to a registered client.
  used boolean not null default false,
  expires_at timestamptz not null,
  primary key (model, hash)
);
create index on oauth_artifacts (grant_id) where grant_id is not null;
create index on oauth_artifacts (expires_at);
create index on oauth_artifacts (expires_at) where model = 'Client' and not used;
grant select, insert, update, delete on oauth_artifacts to teamgate_instance;
grant select (id) on signing_keys to teamgate_tenant;

alter table agents
  add personal boolean not null default false,
  add member_id uuid unique check (personal or member_id is null),
  add foreign key (org_id, member_id) references members (org_id, id) on delete set null (member_id);

alter table member_units add from_provider boolean not null default false;

create table agent_clients (
  org_id uuid not null default current_org(),
  id uuid primary key default gen_random_uuid(),
  agent_id uuid not null,
  name text not null,
  hint text not null,
  secret_hash text,
  jwks_json text check ((jwks_json is null) <> (secret_hash is null)),
  created_at timestamptz(3) not null default now(),
  revoked_at timestamptz(3),
  foreign key (org_id, agent_id) references agents (org_id, id) on delete cascade
);
create index on agent_clients (agent_id);

create table trusted_issuers (
  org_id uuid not null default current_org() references orgs on delete cascade,
  id uuid primary key default gen_random_uuid(),
  issuer text collate "C" not null,
  audience text not null,
  jwks_url text not null,
  jwks_json text not null,
  -- New with each change, so that a token checked under the former settings does not count.
  version uuid not null default gen_random_uuid(),
  created_at timestamptz(3) not null default now(),
  unique (org_id, id),
  unique (org_id, issuer)
);

create table issuer_mappings (
  org_id uuid not null default current_org(),
  id uuid primary key default gen_random_uuid(),
  issuer_id uuid not null,
  subject text not null,
  agent_id uuid not null,
  created_at timestamptz(3) not null default now(),
  constraint issuer_subject unique (issuer_id, subject),
  foreign key (org_id, issuer_id) references trusted_issuers (org_id, id) on delete cascade,
  foreign key (org_id, agent_id) references agents (org_id, id) on delete cascade
);
create index on issuer_mappings (agent_id);

-- A row never changes its issuer: another issuer is another row.
create table identity_providers (
  org_id uuid not null unique default current_org() references orgs on delete cascade,
  id uuid primary key default gen_random_uuid(),
  issuer text not null,
  client_id text not null,
  scopes text[] not null,
  groups_claim text not null,
  key_version integer not null references root_keys,
  ciphertext bytea not null,
  set_at timestamptz(3) not null default now()
);

create table group_mappings (
  org_id uuid not null default current_org() references identity_providers (org_id) on delete cascade,
  id uuid primary key default gen_random_uuid(),
  "group" text collate "C" not null,
  unit_id uuid,
  role text not null check (
    case when unit_id is null then role in ('auditor', 'admin') else role in ('member', 'manager') end
  ),
  created_at timestamptz(3) not null default now(),
  unique nulls not distinct (org_id, "group", unit_id),
  foreign key (org_id, unit_id) references units (org_id, id) on delete cascade
);

create table member_accounts (
  org_id uuid not null default current_org() references identity_providers (org_id) on delete cascade,
  member_id uuid primary key,
  subject text not null,
  -- As the provider last gave them, with `*`.
  groups text[] not null default '{}',
  -- The org role that the member has apart from those groups.
  own_role text not null check (own_role in ('none', 'auditor', 'admin')),
  -- When the provider last vouched for the account.
  checked_at timestamptz,
  -- The provider's ID token and refresh token.
  key_version integer references root_keys,
  ciphertext bytea,
  -- Counts changes to those tokens. One replica at a time may refresh them.
  version integer not null default 0,
  refreshing_until timestamptz,
  constraint account_subject unique (org_id, subject),
  foreign key (org_id, member_id) references members (org_id, id) on delete cascade
);

create table sign_in_links (
  org_id uuid not null default current_org(),
  member_id uuid primary key,
  hash text not null unique,
  expires_at timestamptz not null,
  foreign key (org_id, member_id) references members (org_id, id) on delete cascade
);

create table consents (
  org_id uuid not null default current_org(),
  id uuid primary key default gen_random_uuid(),
  member_id uuid not null,
  client_id text not null,
  client_name text not null,
  created_at timestamptz(3) not null default now(),
  unique (org_id, id),
  foreign key (org_id, member_id) references members (org_id, id) on delete cascade
);
create unique index on consents (member_id, md5(client_id));

-- One authorization, and so one chain of refresh tokens.
create table oauth_grants (
  org_id uuid not null default current_org(),
  id uuid primary key default gen_random_uuid(),
  consent_id uuid not null,
  resource text not null,
  expires_at timestamptz not null,
  unique (org_id, id),
  foreign key (org_id, consent_id) references consents (org_id, id) on delete cascade
);
create index on oauth_grants (consent_id);

alter table member_tokens
  add personal boolean not null default false,
  add grant_id uuid,
  add foreign key (org_id, grant_id) references oauth_grants (org_id, id) on delete cascade;
create index on member_tokens (grant_id) where grant_id is not null;

do $$
declare
  name text;
begin
  foreach name in array array[
    'agent_clients', 'trusted_issuers', 'issuer_mappings', 'identity_providers', 'group_mappings', 'member_accounts',
    'sign_in_links', 'consents', 'oauth_grants'
  ] loop
    execute format('alter table %I enable row level security, force row level security', name);
    execute format('create policy tenant on %I using (org_id = current_org())', name);
    execute format('grant select, insert, update, delete on %I to teamgate_tenant', name);
  end loop;
end
$$;

grant select (org_id, id) on agent_clients to teamgate_instance;
create policy lookup on agent_clients for select to teamgate_instance using (true);
