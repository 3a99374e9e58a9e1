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

insert into audit_calls (
  org_id, sequence, revision, duration_us, request_id, edge_id, agent_id, unit_id, server_id, count, arguments_cut, hash,
  agent_name, key_id, unit_path, route, method, server_name, tool, verdict, reason, identity_rung, outcome,
  arguments_digest, arguments
)
select current_org(), call + 1000, 1, 1000,
  (lpad(to_hex((extract(epoch from now()) * 1000)::bigint - call * 2000), 12, '0') || '7' || lpad(to_hex(call), 19, '0'))::uuid,
  current_org(), pg_temp.id(3, agent), pg_temp.id(2, agent % 2000), common.id, 1, false, sha256(''),
  'agent' || agent, '', '', '/mcp/team/' || pg_temp.id(2, agent % 2000), 'tools/call', common.name, 'tool' || call % 101 % 100,
  'allow', '', 'none', 'ok', '', ''
from generate_series(1::bigint, 300000) call, lateral (select call * 7919 % 100000 as agent) picked, common
where common.n = call % 23 % 10;
update orgs set audit_sequence = 301000, audit_counted = 301000;
