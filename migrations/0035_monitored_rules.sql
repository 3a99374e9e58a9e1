-- A monitored rule has a slot of its own, so that it can stand beside the rule that is in force.
alter table rules
  add column monitor boolean not null default false,
  add column message text not null default '',
  add check (not monitor or action <> 'allow');

drop index rules_slot;
create unique index rules_slot on rules (
  server_id, org_id, unit_id, agent_id, md5(pattern), md5(condition), annotations, labels, after, (action = 'deny'),
  monitor
) nulls not distinct;

create index audit_calls_monitored on audit_calls (org_id, second) where strpos(details, '"monitored":[') > 0;
