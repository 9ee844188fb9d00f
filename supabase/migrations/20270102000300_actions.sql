-- What agents ask to have done outside the plane. A row changes only together with its task, whose version guards both.
create table agent_os.actions (
  id uuid primary key,
  group_id text not null default 'main',
  task integer not null,
  run uuid,
  agent text not null,
  class text not null,
  request jsonb not null,
  level text not null check (level in ('ask', 'notify', 'auto')),
  state text not null check (state in (
    'asked', 'deferred', 'noticed', 'granted', 'executing',
    'done', 'failed', 'rejected', 'returned', 'withdrawn', 'expired', 'replaced', 'undone'
  )),
  -- Why it has its level, in words for the orchestrator.
  reason text not null,
  requested_at timestamptz not null,
  card text,
  due_at timestamptz,
  granted_by text,
  edited boolean not null,
  undo jsonb,
  constraint nothing_done_without_a_grant check (state not in ('granted', 'executing', 'done') or granted_by is not null)
);
create index actions_by_task on agent_os.actions (task);
create index actions_by_class on agent_os.actions (class, requested_at);
create index timed_actions on agent_os.actions (due_at) where state in ('asked', 'deferred', 'noticed');

alter table agent_os.actions enable row level security;
create policy workers on agent_os.actions to agent_os_worker using (true);
grant select, insert, update on agent_os.actions to agent_os_worker;
