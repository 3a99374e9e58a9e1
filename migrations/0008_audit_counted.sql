-- A busy org's calls are rolled up thousands at a time, since each step rewrites the same few rows.

truncate audit_figures, audit_counts;
-- The last call record that the roll-ups include.
alter table orgs add column audit_counted bigint not null default 0;
