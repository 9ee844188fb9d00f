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

-- Pruning. docs/data.md states the policy.

alter table agent_os.messages add received_at timestamptz not null default agent_os.now();
create index messages_by_age on agent_os.messages (received_at);
-- The newest message whose key was pruned. Nothing as old is acted on, since it may be a repeat.
alter table agent_os.company add pruned_through timestamptz;

-- Null once pruned or erased. What a run was given stays on record by name, size and hash.
alter table agent_os.runs alter prompt drop not null;
create index runs_with_transcripts on agent_os.runs (started_at) where prompt is not null;
alter table agent_os.shared_prompts alter text drop not null, add stored_at timestamptz not null default agent_os.now();
create index shared_prompts_with_text on agent_os.shared_prompts (stored_at) where text is not null;
grant update (text, stored_at) on agent_os.shared_prompts to agent_os_worker;
create index unused_rollbacks on agent_os.rollbacks (held_until) where state in ('previewed', 'dropped') and items <> '[]';

-- Up to `most` of each kind of thing that is due to go.
create function agent_os.prunable(
  most integer, out runs uuid[], out messages text[], out prompts text[], out rollbacks uuid[]
) language plpgsql stable set search_path = '' set plan_cache_mode = force_generic_plan
  set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  cutoff timestamptz := agent_os.now() - interval '30 days';
  -- What the sweep has yet to cover keeps its keys, so that it can tell a missed message from a repeat.
  swept timestamptz := (select min(swept_at) - interval '1 hour' from agent_os.company where workspace is not null);
begin
  runs := array(
    select id from agent_os.runs where prompt is not null and started_at < cutoff and ended order by started_at limit most);
  -- Deleting a message holds the open task that it moved, however much later.
  messages := array(
    select key from agent_os.messages where received_at < cutoff and said_at < least(cutoff, swept)
      and (select status in ('done', 'rejected', 'cancelled', 'failed') from agent_os.tasks
        where id = (effects->>'task')::integer) is not false
    order by received_at limit most);
  -- The newest may be in a runner's memory, about to be used.
  prompts := array(
    select hash from agent_os.shared_prompts where text is not null
      and stored_at < least(cutoff, (select max(stored_at) from agent_os.shared_prompts where text is not null))
      and (select 1 from agent_os.runs where not ended and shared = hash limit 1) is null
    order by stored_at limit most);
  rollbacks := array(
    select id from agent_os.rollbacks where state in ('previewed', 'dropped') and items <> '[]' and held_until < cutoff
    order by held_until limit most);
end $$;

-- It runs as the owner, so the Workers can apply the policy and can delete nothing else.
create function agent_os.prune() returns void language plpgsql security definer set search_path = '' set jit = off as $$
declare
  due record := agent_os.prunable(500);
  newest timestamptz;
begin
  -- Of two ticks that overlap, one prunes.
  perform from agent_os.clock for update skip locked;
  if not found then return; end if;

  update agent_os.runs set prompt = null where id = any (due.runs);
  delete from agent_os.run_messages where run = any (due.runs);
  update agent_os.shared_prompts set text = null where hash = any (due.prompts) and stored_at < agent_os.now() - interval '1 day';
  update agent_os.rollbacks set state = 'dropped', items = '[]' where id = any (due.rollbacks);

  with gone as (delete from agent_os.messages where key = any (due.messages) returning said_at)
  select max(said_at) into newest from gone;
  if newest is null then return; end if;
  delete from agent_os.previews where id in (select id from agent_os.previews where word_at <= newest order by word_at limit 500);
  update agent_os.company set pruned_through = greatest(pruned_through, newest);
end $$;

revoke all on function agent_os.prunable, agent_os.prune from public;
grant execute on function agent_os.prunable, agent_os.prune to agent_os_worker;
