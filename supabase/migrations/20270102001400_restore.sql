alter table agent_os.company
  -- By real time, as chat's timestamps are. What was said or shown before it belongs to a past that was replaced.
  add restored_at timestamptz,
  -- Tasks up to this one came from a backup, and may have done more than the log knows.
  add last_restored_task integer;
