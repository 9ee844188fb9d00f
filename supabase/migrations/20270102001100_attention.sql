alter table agent_os.company add pings_a_day integer not null default 3;

-- What became of each post that called for the orchestrator, so that a second attempt at it counts once.
-- An absence has a row too, since it is owed a catch-up even if nothing happens.
create table agent_os.calls (
  group_id text not null default 'main',
  key text not null,
  job bigint,
  at timestamptz not null,
  task integer,
  kind text not null check (kind in ('urgent', 'prompted', 'unprompted', 'absence')),
  pinged boolean not null,
  -- An unprompted ping takes one of the day's numbered slots, so no race can overshoot the allowance.
  day text,
  slot integer,
  -- When to try the catch-up that it is owed.
  owed_at timestamptz,
  -- The gist of a post that did not ping, until the inbox has shown it.
  news text,
  channel text,
  primary key (group_id, key)
);
create unique index calls_by_slot on agent_os.calls (group_id, day, slot) where slot is not null;
create index owed_calls on agent_os.calls (owed_at) where owed_at is not null;
create index unread_calls on agent_os.calls (at) where news is not null;

-- Each numbered list, as it was shown. It holds ids and no text.
create table agent_os.inboxes (
  id uuid primary key,
  group_id text not null default 'main',
  made_at timestamptz not null,
  conversation text not null,
  items jsonb not null,
  -- A catch-up that the tick posted.
  is_unasked boolean not null default false,
  -- By the clock that stamps the orchestrator's messages. Null until it is known to be delivered.
  shown_at timestamptz,
  -- Where replies in its thread are said.
  thread text
);
create index inboxes_by_conversation on agent_os.inboxes (conversation, made_at);
create index inboxes_by_thread on agent_os.inboxes (thread);
create index inboxes_in_order on agent_os.inboxes (made_at);

create index failed_tasks on agent_os.tasks (id) where status = 'failed';
create index tasks_of_a_schedule on agent_os.tasks (schedule, id) where schedule is not null;

alter table agent_os.calls enable row level security;
alter table agent_os.inboxes enable row level security;
create policy workers on agent_os.calls to agent_os_worker using (true);
create policy workers on agent_os.inboxes to agent_os_worker using (true);
grant select, insert, update (day, slot, owed_at, news) on agent_os.calls to agent_os_worker;
grant select, insert, update (shown_at, thread) on agent_os.inboxes to agent_os_worker;
