-- What agents have read. Each row is written by one edge, ahead of the reads that it covers, so none waits for another.
create table marks (
  org_id uuid not null default current_org(),
  id uuid primary key,
  -- The agent or, for a personal agent that replaced others, the first of those. So a reset keeps the marks.
  reader_id uuid not null,
  label text not null check (label in ('private', 'untrusted')),
  -- No read under this row is later. It is in the future until the edge reports its last read.
  read_until timestamptz not null,
  -- Set if the row is only for what one call sent ahead of its answer.
  call_digest text not null,
  marked_by jsonb not null,
  foreign key (org_id, reader_id) references agents (org_id, id) on delete cascade
);
create index on marks (reader_id);

alter table marks enable row level security, force row level security;
create policy tenant on marks using (org_id = current_org());
grant select, insert, update, delete on marks to teamgate_tenant;

alter table held_calls add column marked_by jsonb not null default '[]';
