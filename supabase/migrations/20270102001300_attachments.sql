-- The orchestrator's attachments and agents' deliverables. A row is committed before its object is written, so this
-- lists every object in the bucket agent-os-files.
create table agent_os.attachments (
  id integer primary key,
  group_id text not null default 'main',
  task integer not null,
  name text not null,
  media_type text not null,
  bytes integer not null,
  -- Its object's key, which holds no part of its name.
  path text not null,
  added_by text not null,
  added_at timestamptz not null,
  -- The key of the message that it came with, or the run that made it.
  cause text not null,
  -- Only a stored file is sure to have an object.
  state text not null check (state in ('pending', 'stored', 'failed', 'withdrawn')),
  -- While it is pending: its address in chat, or a deliverable's text.
  source jsonb,
  -- How a model can take it, once it is stored.
  legibility jsonb,
  -- The id of a deliverable's latest upload to chat.
  shared_as text
);
create sequence agent_os.attachment_ids as integer owned by agent_os.attachments.id;
create index attachments_by_task on agent_os.attachments (task, id);
create index attachments_by_cause on agent_os.attachments (cause);

alter table agent_os.attachments enable row level security;
create policy workers on agent_os.attachments to agent_os_worker using (true);
grant select, insert, update on agent_os.attachments to agent_os_worker;
grant usage on agent_os.attachment_ids to agent_os_worker;
