-- 30 days of one org's calls: 1,000 agents in 100 teams, 50 servers and 1,000 tools. One call in 20 is refused and
-- one in 101 fails. The rows have no real hashes. It reads their number from the setting bench.records.
set local maintenance_work_mem = '256MB';
set local work_mem = '128MB';

insert into units (id, name, lineage, path)
select pg_temp.id(8, n), 'dept' || n, array[pg_temp.id(8, n)], 'dept' || n from generate_series(0, 9) n;
insert into units (id, parent_id, name, lineage, path)
select pg_temp.id(2, n), pg_temp.id(8, n / 10), 'team' || n, array[pg_temp.id(8, n / 10), pg_temp.id(2, n)],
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

insert into audit_callers (id, period, agent_id, unit_id, agent_name, key_id, unit_path, route, caller_details)
select 1 + agent, 0, pg_temp.id(3, agent), pg_temp.id(2, agent % 100), 'agent' || agent, pg_temp.id(5, agent), 'dept/team',
  '/mcp/team/' || pg_temp.id(2, agent % 100), ''
from generate_series(0, 999) agent;
insert into audit_targets (id, edge_id, server_id, binding_id, server_name, method, verdict, identity_rung)
select 1 + server * 2 + denied, current_org(), pg_temp.id(4, server), current_org(), 'server' || server, 'tools/call',
  case denied when 1 then 'deny' else 'allow' end, 'team'
from generate_series(0, 49) server, generate_series(0, 1) denied;

insert into audit_calls (
  org_id, sequence, revision, caller, target, duration_us, count, second, agent_key, unit_key, server_key, tool_key,
  request_id, arguments_cut, hash, arguments_digest, tool, outcome, reason, arguments, inner_tools, details
)
select org, n + 1000, 1, 1 + agent, 1 + server * 2 + (n % 20 = 0)::int, 1000 + n % 997 * (n % 89), 1,
  ms / 1000 - 2147483648, agents[agent + 1], units[agent % 100 + 1], servers[server + 1], tools[tool + 1],
  (lpad(to_hex(ms), 12, '0') || '7' || lpad(to_hex(n), 19, '0'))::uuid, false, hash, substring(hash for 16), 'tool' || tool,
  case when n % 20 = 0 then 'refused' when n % 101 = 0 then 'failed' else 'ok' end,
  case when n % 20 = 0 then 'denied_by_policy' when n % 101 = 0 then 'upstream_timeout' else '' end, '', '', ''
from (
  select current_org() as org, current_setting('bench.records')::bigint as total, sha256('') as hash,
    (extract(epoch from now()) * 1000)::bigint as last_ms,
    array_agg(pg_temp.search_key(pg_temp.id(3, n)::text) order by n) as agents,
    array_agg(pg_temp.search_key(pg_temp.id(2, n)::text) order by n) as units,
    array_agg(pg_temp.search_key(pg_temp.id(4, n)::text) order by n) as servers,
    array_agg(pg_temp.search_key('tool' || n) order by n) as tools
  from generate_series(0, 999) n
) given,
  lateral (select generate_series(1, total) as n) numbers,
  lateral (select n * 7919 % 1000003 % 1000 as agent, (n * 7919 % 1000003 % 100 + n % 7 % 5) % 50 as server) picked,
  lateral (select server * 20 + n % 1009 % 20 as tool, last_ms - (total - n) * 2592000000 / total as ms) made;

do $$ declare it text; begin for it in select redo from remake loop execute it; end loop; end $$;
update audit_chains set sequence = 1000 + current_setting('bench.records')::bigint;
update audit_chains set counted = sequence;

-- The roll-ups, in the spans to which age merges them.
create temp table spans on commit drop as
  select unit_id, to_timestamp(at / seconds * seconds) as start, seconds, server_id, tool, reason, server_name,
    count(*) as calls, count(*) filter (where outcome = 'refused') as refused,
    count(*) filter (where outcome = 'failed') as failed
  from audit_calls join audit_callers c on c.id = caller join audit_targets t on t.id = target,
    lateral (select extract(epoch from now())::bigint as now) clock,
    lateral (select second + 2147483648 as at) made,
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
