-- The release that last said hello, so that deploying it again says nothing.
alter table agent_os.company add release text;

-- A public or externally shared channel that the app had something to post in.
create table agent_os.exposed_channels (
  group_id text not null default 'main',
  channel text not null,
  name text not null,
  exposure text not null check (exposure in ('public', 'shared')),
  allowed boolean not null default false,
  -- The orchestrator's latest word on it, by the sender's clock.
  said_at timestamptz,
  primary key (group_id, channel)
);
alter table agent_os.exposed_channels enable row level security;
create policy workers on agent_os.exposed_channels to agent_os_worker using (true);
grant select, insert, update, delete on agent_os.exposed_channels to agent_os_worker;
