-- Where edges reach a server that a bridge runs, and what that bridge last said of it. Only the bridge writes these.
alter table servers
  add bridge_link jsonb,
  add bridge_report jsonb;
