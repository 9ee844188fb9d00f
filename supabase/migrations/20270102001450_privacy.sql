-- Credentials for the API beside AGENT_OS_TOKEN. A token is shown once, and only its hash is kept.
create table agent_os.tokens (
  hash text primary key,
  group_id text not null default 'main',
  name text not null,
  scopes text[] not null,
  -- The agent as whom it acts and reads. Null is the orchestrator.
  agent text,
  issued_at timestamptz not null default agent_os.now(),
  expires_at timestamptz,
  revoked_at timestamptz
);
create unique index tokens_by_name on agent_os.tokens (group_id, name) where revoked_at is null;

alter table agent_os.tokens enable row level security;
create policy workers on agent_os.tokens to agent_os_worker using (true);
grant select, insert, update (revoked_at) on agent_os.tokens to agent_os_worker;
