-- The audit trail: admin events and call records in one hash chain for each org, its checkpoints, and roll-ups.

-- The events so far have no hashes, so every chain starts anew.
truncate audit_events;
alter table audit_events
  add column hash bytea not null,
  -- The hash covers this text, and jsonb would reorder it.
  alter column changes type text,
  alter column at drop default;

alter table orgs drop column audit_sequence;
alter table orgs
  -- The head of the chain. The org's lock makes appends take turns.
  add column audit_sequence bigint not null default 0,
  add column audit_hash bytea,
  add column audit_arguments boolean not null default false,
  add column audit_retention_days integer not null default 0 check (audit_retention_days >= 0);

create table audit_calls (
  org_id uuid not null default current_org() references orgs on delete cascade,
  sequence bigint not null,
  revision bigint not null,
  duration_us bigint,
  -- It begins with the time of the decision.
  request_id uuid not null,
  edge_id uuid not null,
  agent_id uuid not null,
  unit_id uuid,
  server_id uuid,
  binding_id uuid,
  policy_id uuid,
  count integer not null,
  arguments_cut boolean not null,
  hash bytea not null,
  agent_name text not null,
  key_id text not null,
  unit_path text not null,
  route text not null,
  method text not null,
  server_name text not null,
  tool text collate "C" not null,
  verdict text not null,
  reason text not null,
  identity_rung text not null,
  outcome text not null,
  arguments_digest text not null,
  arguments text not null,
  primary key (org_id, sequence)
);
create unique index audit_calls_by_time on audit_calls (org_id, request_id);
create index audit_calls_by_agent on audit_calls (org_id, agent_id, request_id);
create index audit_calls_by_unit on audit_calls (org_id, unit_id, request_id);
create index audit_calls_by_server on audit_calls (org_id, server_id, request_id);
create index audit_calls_by_tool on audit_calls (org_id, tool, request_id);
create index audit_calls_by_outcome on audit_calls (org_id, outcome, request_id) where outcome <> 'ok';
create index audit_calls_by_reason on audit_calls (org_id, reason, request_id) where reason <> '';

create table audit_checkpoints (
  org_id uuid not null default current_org() references orgs on delete cascade,
  kind text not null check (kind in ('checkpoint', 'retention')),
  sequence bigint not null,
  -- The signed line.
  line text not null,
  -- Retention goes by this, so the tenant's role cannot set it.
  stored_at timestamptz not null default now(),
  primary key (org_id, kind, sequence)
);
create index on audit_checkpoints (org_id, kind, stored_at);

-- Each call is counted in one row for its unit, and in one for the whole org, whose unit is the nil UUID. A row starts
-- as one minute's, and is merged into longer spans as it ages.
create table audit_figures (
  org_id uuid not null default current_org() references orgs on delete cascade,
  unit_id uuid not null,
  start timestamptz not null,
  seconds integer not null,
  calls bigint not null,
  refused bigint not null,
  failed bigint not null,
  -- A histogram of durations.
  durations bigint[] not null,
  primary key (org_id, unit_id, start, seconds)
) with (fillfactor = 70);
create index on audit_figures (org_id, seconds, start);

create function add_histograms(one bigint[], other bigint[]) returns bigint[] language sql immutable strict
  return array(select coalesce(a, 0) + coalesce(b, 0) from (select unnest(one) as a, unnest(other) as b) bins);
create aggregate sum_histograms(bigint[]) (sfunc = add_histograms, stype = bigint[]);

create table audit_counts (
  org_id uuid not null default current_org() references orgs on delete cascade,
  unit_id uuid not null,
  start timestamptz not null,
  seconds integer not null,
  server_id uuid not null,
  tool text collate "C" not null,
  reason text collate "C" not null,
  server_name text collate "C" not null,
  calls bigint not null,
  refused bigint not null,
  failed bigint not null,
  primary key (org_id, unit_id, start, seconds, server_id, tool, reason)
) with (fillfactor = 70);
create index on audit_counts (org_id, seconds, start);

do $$
declare
  name text;
begin
  foreach name in array array['audit_calls', 'audit_checkpoints', 'audit_figures', 'audit_counts'] loop
    execute format('alter table %I enable row level security, force row level security', name);
    execute format('create policy tenant on %I using (org_id = current_org())', name);
  end loop;
end
$$;
grant select, insert on audit_calls to teamgate_tenant;
grant select, insert (kind, sequence, line) on audit_checkpoints to teamgate_tenant;
grant select, insert, update, delete on audit_figures, audit_counts to teamgate_tenant;

-- The newest checkpoint that is older than the org keeps its records.
create function expired_audit_sequence() returns bigint language sql stable
  return (
    select sequence from audit_checkpoints
    where org_id = current_org() and kind = 'checkpoint' and stored_at < (
      select now() - nullif(audit_retention_days, 0) * interval '24 hours' from orgs where id = current_org()
    )
    order by stored_at desc, sequence desc limit 1
  );

-- The only way for the tenant's role to delete from the log: the oldest records, and only expired ones. Returns the
-- number of the last one that it reached.
create function delete_expired_audit(through bigint, most integer) returns bigint
language sql security definer set search_path = pg_catalog, pg_temp
begin atomic
  with bound as (
    select least(through, coalesce(expired_audit_sequence(), 0), most - 1 + least(
      (select min(sequence) from audit_calls where org_id = current_org()),
      (select min(sequence) from audit_events where org_id = current_org())
    )) as last
  ), calls as (
    delete from audit_calls where org_id = current_org() and sequence <= (select last from bound)
  ), events as (
    delete from audit_events where org_id = current_org() and sequence <= (select last from bound)
  ), checkpoints as (
    delete from audit_checkpoints
    where org_id = current_org() and kind in ('checkpoint', 'retention') and sequence < (select last from bound)
  )
  select last from bound;
end;
revoke execute on function delete_expired_audit from public;
grant execute on function delete_expired_audit to teamgate_tenant;
