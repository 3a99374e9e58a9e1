-- 30 days of one org's calls: 1,000 agents in 100 teams, 50 servers and 1,000 tools. One call in 20 is refused and
-- one in 101 fails. The rows have no real hashes. It reads their number from the setting bench.records.
set local maintenance_work_mem = '256MB';
set local work_mem = '128MB';

insert into units (id, name, lineage, path)
select pg_temp.id(1, n), 'dept' || n, array[pg_temp.id(1, n)], 'dept' || n from generate_series(0, 9) n;
insert into units (id, parent_id, name, lineage, path)
select pg_temp.id(2, n), pg_temp.id(1, n / 10), 'team' || n, array[pg_temp.id(1, n / 10), pg_temp.id(2, n)],
  'dept' || n / 10 || '/team' || n
from generate_series(0, 99) n;

-- Indexes and the foreign key are made again afterwards, which is several times quicker.
create temp table remake on commit drop as
  select format('alter table audit_calls drop constraint %I', conname) as undo,
    format('alter table audit_calls add constraint %I %s', conname, pg_get_constraintdef(oid)) as redo
  from pg_constraint where conrelid = 'audit_calls'::regclass and contype in ('p', 'f')
  union all
  select format('drop index %I', indexname), indexdef from pg_indexes where indexname like 'audit\_calls\_by%';
do $$ declare it text; begin for it in select undo from remake loop execute it; end loop; end $$;

insert into audit_calls (
  org_id, sequence, revision, duration_us, request_id, edge_id, agent_id, unit_id, server_id, binding_id, count,
  arguments_cut, hash, agent_name, key_id, unit_path, route, method, server_name, tool, verdict, reason, identity_rung,
  outcome, arguments_digest, arguments
)
select org, n + 1000, 1, 1000 + n % 997 * (n % 89),
  (lpad(to_hex(last_ms - (total - n) * 2592000000 / total), 12, '0') || '7' || lpad(to_hex(n), 19, '0'))::uuid,
  org, pg_temp.id(3, agent), pg_temp.id(2, agent % 100), pg_temp.id(4, server), org, 1, false, hash,
  'agent' || agent, org::text, 'dept/team', '/mcp/team/' || org, 'tools/call', 'server' || server,
  'tool' || server * 20 + n % 1009 % 20, case when n % 20 = 0 then 'deny' else 'allow' end,
  case when n % 20 = 0 then 'denied_by_policy' when n % 101 = 0 then 'upstream_timeout' else '' end, 'team',
  case when n % 20 = 0 then 'refused' when n % 101 = 0 then 'failed' else 'ok' end, repeat('0', 32), ''
from (
  select current_org() as org, current_setting('bench.records')::bigint as total, sha256('') as hash,
    (extract(epoch from now()) * 1000)::bigint as last_ms
  offset 0
) given,
  lateral (select generate_series(1, total) as n) numbers,
  lateral (select n * 7919 % 1000003 % 1000 as agent, (n * 7919 % 1000003 % 100 + n % 7 % 5) % 50 as server) picked;

do $$ declare it text; begin for it in select redo from remake loop execute it; end loop; end $$;
update orgs set audit_sequence = 1000 + current_setting('bench.records')::bigint where id = current_org();
update orgs set audit_counted = audit_sequence where id = current_org();

-- The roll-ups, in the spans to which age merges them.
create temp table spans on commit drop as
  select unit_id, to_timestamp(at / seconds * seconds) as start, seconds, server_id, tool, reason, server_name,
    count(*) as calls, count(*) filter (where outcome = 'refused') as refused,
    count(*) filter (where outcome = 'failed') as failed
  from audit_calls,
    lateral (select extract(epoch from now())::bigint as now) clock,
    lateral (select ('x' || encode(substring(uuid_send(request_id) for 6), 'hex'))::bit(48)::bigint / 1000 as at) made,
    lateral (
      select case when now - at < 7200 then 60 when now - at < 86400 then 3600 when now - at < 604800 then 21600
        else 86400 end as seconds
    ) span
  group by 1, 2, 3, 4, 5, 6, 7;
insert into audit_counts (unit_id, start, seconds, server_id, tool, reason, server_name, calls, refused, failed)
select coalesce(unit_id, pg_temp.id(0, -1)), start, seconds, server_id, tool, reason, max(server_name),
  sum(calls), sum(refused), sum(failed)
from spans group by start, seconds, server_id, tool, reason, rollup (unit_id) order by start;
insert into audit_figures (unit_id, start, seconds, calls, refused, failed, durations)
select unit_id, start, seconds, sum(calls), sum(refused), sum(failed), array_fill(sum(calls)::bigint / 20, array[20])
from audit_counts group by 1, 2, 3;
