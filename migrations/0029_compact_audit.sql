-- The audit log gets a lock of its own, and call records a compact form. No hash changes.

alter table orgs no force row level security;
alter table audit_calls no force row level security;
alter table audit_checkpoints no force row level security;
alter table audit_figures no force row level security;
alter table audit_counts no force row level security;

-- The head of an org's chain. Its row is the lock under which the chain grows, and no access write takes it. It has no
-- foreign key, whose check would lock the org's row.
create table audit_chains (
  org_id uuid primary key default current_org(),
  sequence bigint not null default 0,
  hash bytea,
  -- The last call record that the roll-ups include.
  counted bigint not null default 0,
  -- The current period began after this record. Records share callers and targets only within a period.
  period bigint not null default 0,
  period_began timestamptz not null default now()
) with (fillfactor = 50);
insert into audit_chains (org_id, sequence, hash, counted, period)
select id, audit_sequence, audit_hash, audit_counted, audit_sequence from orgs;

-- Before the org's other rows, since all work on the log locks its head first.
create function delete_audit_chain() returns trigger language plpgsql security definer as $$
begin
  delete from audit_chains where org_id = old.id;
  return old;
end
$$;
do $$
begin
  execute format('alter function delete_audit_chain set search_path = %I, pg_temp', current_schema());
end
$$;
create trigger delete_audit_chain before delete on orgs for each row execute function delete_audit_chain();

drop function delete_expired_audit;
alter table orgs drop audit_sequence, drop audit_hash, drop audit_counted;

alter table audit_checkpoints
  drop constraint audit_checkpoints_org_id_fkey, add foreign key (org_id) references audit_chains on delete cascade;
alter table audit_figures
  drop constraint audit_figures_org_id_fkey, add foreign key (org_id) references audit_chains on delete cascade;
alter table audit_counts
  drop constraint audit_counts_org_id_fkey, add foreign key (org_id) references audit_chains on delete cascade;

-- A write stores its event without a place in the chain. The next holder of the chain's lock gives it one.
alter table audit_events drop constraint audit_events_pkey;
alter table audit_events
  add arrival bigint generated always as identity,
  alter sequence drop not null,
  alter hash drop not null,
  add check ((sequence is null) = (hash is null)),
  add primary key (org_id, arrival),
  add unique (org_id, sequence);

-- The only way for the tenant's role to update an event, and it works once for each.
create function place_audit_event(event bigint, place bigint, link bytea) returns void
language sql security definer set search_path = pg_catalog, pg_temp
begin atomic
  update audit_events set sequence = place, hash = link
  where org_id = current_org() and arrival = event and sequence is null;
end;

-- What many call records have in common is stored once. Its id is the sequence of the first record that has it.
create table audit_callers (
  org_id uuid not null default current_org(),
  id bigint not null,
  period bigint not null,
  agent_id uuid not null,
  unit_id uuid,
  agent_name text not null,
  key_id text not null,
  unit_path text not null,
  route text not null,
  -- A JSON object, or empty. The hash covers this text, and jsonb would reorder it.
  caller_details text not null
);

create table audit_targets (
  org_id uuid not null default current_org(),
  id bigint not null,
  edge_id uuid not null,
  server_id uuid,
  binding_id uuid,
  policy_id uuid,
  server_name text not null,
  method text not null,
  verdict text not null,
  identity_rung text not null
);

alter table audit_calls rename to former_calls;

-- Columns are in the order that needs no padding, and only one can be null, since a null costs its row eight bytes.
create table audit_calls (
  sequence bigint not null,
  revision bigint not null,
  caller bigint not null,
  target bigint not null,
  duration_us bigint,
  count integer not null,
  -- The second of the request id's time, less 2^31.
  second integer not null,
  -- Short digests of what searches ask for. Two values can have the same one, so a search checks the value too.
  agent_key integer not null,
  unit_key integer not null,
  server_key integer not null,
  tool_key integer not null,
  org_id uuid not null default current_org(),
  -- It begins with the time of the decision.
  request_id uuid not null,
  arguments_cut boolean not null,
  hash bytea not null,
  -- The digest's 16 bytes, or none. Any other text follows 16 zero bytes.
  arguments_digest bytea not null,
  tool text collate "C" not null,
  outcome text not null,
  reason text not null,
  arguments text not null,
  -- One name a line.
  inner_tools text not null,
  -- A JSON object, or empty.
  details text not null
);

create function audit_key(org uuid, value text) returns integer language sql stable
  return ('x' || encode(substring(sha256(convert_to(org::text || coalesce(value, ''), 'UTF8')) for 4), 'hex'))::bit(32)::integer;

-- The records so far get a period for each 2^20 of them.
insert into audit_callers
select org_id, min(sequence), (sequence - 1) >> 20 << 20 as period, agent_id, unit_id, agent_name, key_id, unit_path, route, ''
from former_calls group by org_id, period, agent_id, unit_id, agent_name, key_id, unit_path, route;
insert into audit_targets
select org_id, min(sequence), edge_id, server_id, binding_id, policy_id, server_name, method, verdict, identity_rung
from former_calls
group by org_id, (sequence - 1) >> 20, edge_id, server_id, binding_id, policy_id, server_name, method, verdict, identity_rung;
analyze audit_callers, audit_targets;

-- Ids that may be null are compared as arrays, which a hash join can do. A full join rules out a nested loop.
with callers as materialized (
  select *, audit_key(org_id, agent_id::text) as agent_key, audit_key(org_id, unit_id::text) as unit_key from audit_callers
), targets as materialized (
  select *, audit_key(org_id, server_id::text) as server_key from audit_targets
)
insert into audit_calls
select c.sequence, c.revision, who.id, what.id, c.duration_us, c.count,
  least(('x' || encode(substring(uuid_send(c.request_id) for 6), 'hex'))::bit(48)::bigint / 1000, 4294967295) - 2147483648,
  who.agent_key, who.unit_key, what.server_key, audit_key(c.org_id, c.tool), c.org_id, c.request_id, c.arguments_cut, c.hash,
  case when length(c.arguments_digest) in (0, 32) and ltrim(c.arguments_digest, '0123456789abcdef') = ''
    then decode(c.arguments_digest, 'hex')
    else decode(repeat('00', 16), 'hex') || convert_to(c.arguments_digest, 'UTF8') end,
  c.tool, c.outcome, c.reason, c.arguments, coalesce(array_to_string(c.inner_tools, chr(10)), ''), ''
from former_calls c
full join callers who on
  (who.org_id, who.period, who.agent_id, array[who.unit_id], who.agent_name, who.key_id, who.unit_path, who.route) =
  (c.org_id, (c.sequence - 1) >> 20 << 20, c.agent_id, array[c.unit_id], c.agent_name, c.key_id, c.unit_path, c.route)
full join targets what on
  (what.org_id, (what.id - 1) >> 20, array[what.edge_id, what.server_id, what.binding_id, what.policy_id],
    what.server_name, what.method, what.verdict, what.identity_rung) =
  (c.org_id, (c.sequence - 1) >> 20, array[c.edge_id, c.server_id, c.binding_id, c.policy_id],
    c.server_name, c.method, c.verdict, c.identity_rung);

drop table former_calls;
drop function audit_key;

alter table audit_callers
  add primary key (org_id, id), add foreign key (org_id) references audit_chains on delete cascade;
alter table audit_targets
  add primary key (org_id, id), add foreign key (org_id) references audit_chains on delete cascade;
alter table audit_calls
  add primary key (org_id, sequence) with (fillfactor = 100),
  add foreign key (org_id) references audit_chains on delete cascade;
create unique index audit_calls_by_time on audit_calls (org_id, request_id);
-- The records of one second share an index entry. A key is of one org, whose id is part of the digest.
create index audit_calls_by_agent on audit_calls (agent_key, second);
create index audit_calls_by_unit on audit_calls (unit_key, second);
create index audit_calls_by_server on audit_calls (server_key, second);
create index audit_calls_by_tool on audit_calls (tool_key, second);
create index audit_calls_by_outcome on audit_calls (org_id, outcome, second) where outcome <> 'ok';
create index audit_calls_by_reason on audit_calls (org_id, reason, second) where reason <> '';
create index audit_calls_dispatched on audit_calls (org_id, second) where inner_tools <> '';
analyze audit_calls;

do $$
declare
  name text;
begin
  foreach name in array array['audit_chains', 'audit_callers', 'audit_targets', 'audit_calls'] loop
    execute format('alter table %I enable row level security, force row level security', name);
    execute format('create policy tenant on %I using (org_id = current_org())', name);
    execute format('grant select, insert on %I to teamgate_tenant', name);
  end loop;
end
$$;
grant update on audit_chains to teamgate_tenant;
-- A backup finds the orgs that have a log by this.
grant select (org_id) on audit_chains to teamgate_instance;
create policy lookup on audit_chains for select to teamgate_instance using (true);

-- The only way for the tenant's role to delete records: those in a range that have expired. Returns the number of the
-- last one that it reached.
create function delete_expired_audit(after bigint, through bigint) returns bigint
language sql security definer set search_path = pg_catalog, pg_temp
begin atomic
  with bound as (
    select least(through, coalesce(expired_audit_sequence(), 0)) as last
  ), calls as (
    delete from audit_calls where org_id = current_org() and sequence > after and sequence <= (select last from bound)
  ), events as (
    delete from audit_events where org_id = current_org() and sequence > after and sequence <= (select last from bound)
  ), checkpoints as (
    delete from audit_checkpoints where org_id = current_org() and kind in ('checkpoint', 'retention')
      and sequence >= after and sequence < (select last from bound)
  )
  select last from bound;
end;

-- Deletes some callers and targets of the periods that ended by an expired record. Returns how many.
create function delete_expired_audit_parts(through bigint, most integer) returns bigint
language sql security definer set search_path = pg_catalog, pg_temp
begin atomic
  with expired as (
    select least(through, coalesce(expired_audit_sequence(), 0)) as last
  ), bound as (
    select least((select last from expired), coalesce(
      (
        select coalesce((select period from audit_callers where org_id = current_org() and id = kept.caller), 0)
        from audit_calls kept where org_id = current_org() and sequence > (select last from expired)
        order by sequence limit 1
      ),
      (select period from audit_chains where org_id = current_org()),
      0
    )) as last
  ), callers as (
    delete from audit_callers where org_id = current_org() and id = any(array(
      select id from audit_callers where org_id = current_org() and id <= (select last from bound) order by id limit most
    )) returning 1
  ), targets as (
    delete from audit_targets where org_id = current_org() and id = any(array(
      select id from audit_targets where org_id = current_org() and id <= (select last from bound) order by id limit most
    )) returning 1
  )
  select (select count(*) from callers) + (select count(*) from targets);
end;

revoke execute on function delete_audit_chain, place_audit_event, delete_expired_audit, delete_expired_audit_parts from public;
grant execute on function place_audit_event, delete_expired_audit, delete_expired_audit_parts to teamgate_tenant;

alter table orgs force row level security;
alter table audit_checkpoints force row level security;
alter table audit_figures force row level security;
alter table audit_counts force row level security;
