-- Adds to each division of large-org.sql 2,000 members with a token each, 100 groups and 1,000 overrides.
create temp table divisions on commit drop as
  select generate_series(0, current_setting('bench.divisions')::int - 1) as d;

insert into members (id, name, kind, org_role)
select pg_temp.id(9, d * 2000 + n), 'member' || d * 2000 + n, 'person', 'none' from divisions, generate_series(0, 1999) n;
insert into member_units (member_id, unit_id, role)
select pg_temp.id(9, d * 2000 + n), pg_temp.id(1, d * 1000 + n % 1000), case when n < 1000 then 'manager' else 'member' end
from divisions, generate_series(0, 1999) n;
insert into member_tokens (member_id, name, hash, hint)
select id, 'token', encode(sha256(convert_to(name, 'UTF8')), 'hex'), '' from members where name like 'member%';

insert into groups (id, name)
select pg_temp.id(10, d * 100 + n), 'group' || d * 100 + n from divisions, generate_series(0, 99) n;
insert into group_servers (group_id, server_id, position)
select pg_temp.id(10, d * 100 + n), pg_temp.id(2, d * 100 + (n + place) % 100), place
from divisions, generate_series(0, 99) n, generate_series(1, 5) place;

insert into tool_overrides (server_id, unit_id, tool, name, description, fixed_arguments, authority, set_by)
select server_id, unit_id, 'tool-1', '', '', '{"limit":10}', '{}', requested_by from bindings where visibility <> 'private';
