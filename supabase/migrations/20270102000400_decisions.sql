-- Files that a sync has fetched and not yet mirrored, so that a throttled import resumes where it stopped.
create table agent_os.fetched_blobs (
  group_id text not null default 'main',
  sha text not null,
  -- Not yet known to be text.
  base64 text not null,
  primary key (group_id, sha)
);

grant select, insert, delete on agent_os.fetched_blobs to agent_os_worker;
alter table agent_os.fetched_blobs enable row level security;
create policy workers on agent_os.fetched_blobs to agent_os_worker using (true);
