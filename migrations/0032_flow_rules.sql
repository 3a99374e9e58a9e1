-- Both lists are sorted, so that equal sets are equal. A rule with `after` is a flow rule.
alter table rules
  add column labels text[] not null default '{}',
  add column after text[] not null default '{}',
  add column quiet_seconds integer not null default 0,
  add check ((after = '{}') = (quiet_seconds = 0)),
  add check (after = '{}' or action <> 'allow');

do $$ begin
  execute (
    select 'drop index ' || indexrelid::regclass from pg_index
    where indrelid = 'rules'::regclass and indisunique and indexprs is not null
  );
end $$;
create unique index rules_slot on rules (
  server_id, org_id, unit_id, agent_id, md5(pattern), md5(condition), annotations, labels, after, (action = 'deny')
) nulls not distinct;
create index on rules (org_id) where after <> '{}';

alter table servers add column tool_labels jsonb not null default '[]';
