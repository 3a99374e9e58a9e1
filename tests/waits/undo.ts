// Every write meets the same org. Putting all rows back would take too long in a large one, so triggers note the changes.

/** These only grow, and caches go by them. */
const kept = "^(audit_|access_changes|org_revisions)";

/** Resolves to functions that take back, or keep, all that was written since the last call of either. */
export async function noteWrites(sql) {
  await sql.unsafe(`
    create schema if not exists undo;
    create table if not exists undo.log (id bigserial, relation regclass, old text, new text);
    create or replace function undo.note() returns trigger language plpgsql security definer as $$
      begin insert into undo.log (relation, old, new) values (tg_relid, old::text, new::text); return null; end $$;
    create or replace function undo.run() returns void language plpgsql set session_replication_role = replica as $$
      declare it record;
      begin
        for it in
          with tables as materialized (
            select attrelid, string_agg(quote_ident(attname), ',') filter (where attgenerated = '') as columns,
              string_agg(quote_ident(attname), ',') filter (where attnum = any(indkey)) as key
            from pg_attribute left join pg_index on indrelid = attrelid and indisprimary
            where attrelid in (select relation from undo.log) and attnum > 0 and not attisdropped group by 1
          ) select * from undo.log join tables on attrelid = relation order by id desc
        loop
          if it.new is not null and it.key is null then
            execute format('delete from %s t where t::text = $1', it.relation) using it.new;
          elsif it.new is not null then
            execute format('delete from %1$s where (%2$s) = (select %2$s from (select ($1::%1$s).*) r)', it.relation, it.key)
              using it.new;
          end if;
          if it.old is not null then
            execute format(
              'insert into %1$s (%2$s) overriding system value select %2$s from (select ($1::%1$s).*) r', it.relation, it.columns
            ) using it.old;
          end if;
        end loop;
        delete from undo.log;
      end $$`);
  const tables = await sql`select relname from pg_class where relforcerowsecurity and relname !~ ${kept}`;
  for (const { relname } of tables) {
    await sql`
      create or replace trigger note after insert or update or delete on ${sql(relname)}
      for each row execute function undo.note()`;
  }
  return {
    // The lock is that of the control plane's work in the background.
    undo: async () => void (await sql.unsafe("select from orgs for update; select undo.run()")),
    keep: async (table = "") => void (await sql`delete from undo.log where relation::text ~ ${table}`),
  };
}
