-- Tells a restart, after which the data is what it was, from a failover or a restore, after which it may be older.

-- The cluster, its timeline, the database and the table: a restore into the same database makes the table anew.
create function database_lineage() returns text language plpgsql stable as $$
declare
  server text;
begin
  begin
    select system_identifier || '/' || left(pg_walfile_name(pg_current_wal_lsn()), 8) into server
    from pg_control_system();
  exception when insufficient_privilege or feature_not_supported or object_not_in_prerequisite_state then
    -- Where a host withholds these, every restart has to count as a failover.
    server := extract(epoch from pg_postmaster_start_time());
  end;
  return concat_ws(
    '/', server, (select oid from pg_database where datname = current_database()), to_regclass('instance')::oid
  );
end
$$;

alter table instance add column lineage text not null default database_lineage();
