-- Noted facts, learnings and the orchestrator's corrections. The text of one never changes: another supersedes it.
create table agent_os.memories (
  id integer primary key,
  group_id text not null default 'main',
  kind text not null check (kind in ('fact', 'learning', 'correction')),
  text text not null,
  -- The agent to whom it is private, or whom it corrects. Null is everyone.
  owner text,
  project text,
  -- Who said it and when, which for an import is not who stored it and when.
  author text,
  at timestamptz not null,
  -- The conversation it belongs to. Neighbours in one are consecutive by id.
  thread text,
  -- The caller's own name for it.
  ref text,
  -- Where it came from, in an agent's words, or the key of the orchestrator's message.
  source text,
  task integer,
  -- A hash of its words, then one of its scope.
  fingerprint text not null,
  state text not null default 'active'
    check (state in ('active', 'offered', 'superseded', 'merged', 'forgotten', 'retracted')),
  superseded_by integer
);
create sequence agent_os.memory_ids as integer owned by agent_os.memories.id;
create unique index memories_by_fingerprint on agent_os.memories (fingerprint) where state = 'active';
create index memories_by_essence on agent_os.memories (left(fingerprint, 16));
create index memories_by_successor on agent_os.memories (superseded_by) where superseded_by is not null;
create index memories_by_message on agent_os.memories (source) where author = 'orchestrator';
create index curated_memories on agent_os.memories (owner, id) where state = 'active' and owner is not null;
create index standing_corrections on agent_os.memories (id) where state = 'active' and kind = 'correction';

alter table agent_os.memories enable row level security;
create policy workers on agent_os.memories to agent_os_worker using (true);
grant select, insert, update (state, superseded_by, owner, fingerprint) on agent_os.memories to agent_os_worker;
grant usage on agent_os.memory_ids to agent_os_worker;
