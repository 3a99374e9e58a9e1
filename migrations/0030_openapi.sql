-- REST APIs as servers.
alter table servers
  drop constraint servers_transport_check,
  add constraint servers_transport_check check (transport in ('streamable_http', 'sse', 'stdio', 'openapi')),
  add openapi jsonb,
  add check ((transport = 'openapi') = (openapi is not null));

-- Apart from `servers`, whose rows are read whole and often.
create table openapi_documents (
  org_id uuid not null default current_org() references orgs on delete cascade,
  server_id uuid primary key,
  -- Empty for one that is fetched from a URL.
  document text not null,
  -- All of its operations, served or not, as they were last compiled.
  operations jsonb not null,
  foreign key (org_id, server_id) references servers (org_id, id) on delete cascade
);
create index on openapi_documents (org_id);

alter table openapi_documents enable row level security, force row level security;
create policy tenant on openapi_documents using (org_id = current_org());
grant select, insert, update, delete on openapi_documents to teamgate_tenant;
