-- 100,000 agents in 2,000 teams of 50 departments, below the unit bench.root. One agent in 10 is in a second team, one
-- in 10 has an allowlist and one in 100 a rule of its own. They made 300,000 calls in the last week.
create temp table common on commit drop as
  select id, name, row_number() over (order by name) - 1 as n from servers;

insert into units (id, parent_id, name, lineage, path)
select pg_temp.id(1, n), root.id, 'dept' || n, root.lineage || pg_temp.id(1, n), root.path || '/dept' || n
from generate_series(0, 49) n, units root;
insert into units (id, parent_id, name, lineage, path)
select pg_temp.id(2, n), dept.id, 'team' || n, dept.lineage || pg_temp.id(2, n), dept.path || '/team' || n
from generate_series(0, 1999) n join units dept on dept.id = pg_temp.id(1, n / 40);

insert into agents (id, name, has_allowlist)
select pg_temp.id(3, n), 'agent' || n, n / 2000 % 10 = 1 from generate_series(0, 99999) n;
insert into agent_units (agent_id, unit_id, position)
select pg_temp.id(3, n), pg_temp.id(2, n % 2000), 1 from generate_series(0, 99999) n
union all
select pg_temp.id(3, n), pg_temp.id(2, (n + n / 2000) % 2000), 2 from generate_series(0, 99999) n where n / 2000 % 10 = 2;
insert into allowlist_entries (agent_id, position, server_id, tool)
select pg_temp.id(3, agent), entry, common.id, 'tool' || (agent * 31 + entry * agent / 7) % 100
from generate_series(0, 99999) agent, generate_series(1, 4) entry, common
where agent / 2000 % 10 = 1 and common.n = (agent + entry / 2) % 10;
insert into rules (server_id, agent_id, pattern, exceptions, action, set_by)
select common.id, pg_temp.id(3, agent), 'tool' || agent % 97, '{}', 'deny', '{}'
from generate_series(0, 99999, 100) agent join common on common.n = agent / 100 % 10;

insert into audit_callers (id, period, agent_id, unit_id, agent_name, key_id, unit_path, route, caller_details)
select 1 + agent, 0, pg_temp.id(3, agent), pg_temp.id(2, agent % 2000), 'agent' || agent, '', '',
  '/mcp/team/' || pg_temp.id(2, agent % 2000), ''
from generate_series(0, 99999) agent;
insert into audit_targets (id, edge_id, server_id, server_name, method, verdict, identity_rung)
select 1 + n, current_org(), id, name, 'tools/call', 'allow', 'none' from common;
insert into audit_calls (
  sequence, revision, caller, target, duration_us, count, second, agent_key, unit_key, server_key, tool_key, request_id,
  arguments_cut, hash, arguments_digest, tool, outcome, reason, arguments, inner_tools, details
)
select call + 1000, 1, 1 + agent, 1 + common.n, 1000, 1, ms / 1000 - 2147483648,
  pg_temp.search_key(pg_temp.id(3, agent)::text), pg_temp.search_key(pg_temp.id(2, agent % 2000)::text),
  pg_temp.search_key(common.id::text), pg_temp.search_key(tool),
  (lpad(to_hex(ms), 12, '0') || '7' || lpad(to_hex(call), 19, '0'))::uuid, false, sha256(''), '', tool, 'ok', '', '', '', ''
from generate_series(1::bigint, 300000) call, common, lateral (
  select call * 7919 % 100000 as agent, 'tool' || call % 101 % 100 as tool,
    (extract(epoch from now()) * 1000)::bigint - call * 2000 as ms
) picked
where common.n = call % 23 % 10;
update audit_chains set sequence = 301000, counted = 301000;
