alter table agent_os.decisions add rules jsonb;
-- The paths that an agent's actions may write to. Null leaves it to each tool.
alter table agent_os.agents add writes jsonb;

alter table agent_os.company
  add quiet_hours jsonb,
  add away jsonb not null default '[]',
  add actions_begun integer not null default 0;

alter table agent_os.actions add shown_at timestamptz, add begun_at timestamptz;
create index actions_begun on agent_os.actions (begun_at) where begun_at is not null;
create index demotions on agent_os.events ((data->>'agent'), (data->>'class'), at) where type = 'trust.demoted';
create index latest_hand_offs on agent_os.events (at) where type = 'task.handed_off';

-- A rule that was drafted from the orchestrator's words, until they answer.
create table agent_os.rule_drafts (
  id uuid primary key,
  group_id text not null default 'main',
  words text not null,
  rule jsonb not null
);
alter table agent_os.rule_drafts enable row level security;
create policy workers on agent_os.rule_drafts to agent_os_worker using (true);
grant select, insert, delete on agent_os.rule_drafts to agent_os_worker;

-- Whether T-42, or the task in which an agent noted M-7, has read outside text.
create function agent_os.is_outside(id text) returns boolean language plpgsql stable
  set search_path = '' set plan_cache_mode = force_generic_plan set enable_seqscan = off as $$
begin
  if id !~ '^[TM]-\d{1,9}$' then
    return false;
  end if;
  return exists (
    select from agent_os.tasks where outside is not null and tasks.id = case left(is_outside.id, 1)
      when 'T' then substr(is_outside.id, 3)::integer
      else (select task from agent_os.memories
        where memories.id = substr(is_outside.id, 3)::integer and author is distinct from 'orchestrator') end);
end $$;
revoke all on function agent_os.is_outside from public;
grant execute on function agent_os.is_outside to agent_os_worker;
