-- Where each kind of scheduled report has got to. The next one begins exactly there.
create table agent_os.reports (
  group_id text not null default 'main',
  name text not null,
  since timestamptz not null,
  until timestamptz not null,
  -- What it could not count yet, though it was dated before `until`: events that this snapshot lacks, and these calls.
  snapshot text not null,
  open_calls jsonb not null,
  -- What agents are told of the latest one that was posted.
  gist text,
  primary key (group_id, name)
);

-- The mirror of okrs.json.
create table agent_os.okrs (
  group_id text not null default 'main',
  id text not null,
  position integer not null,
  objective text,
  title text not null,
  -- Null for the orchestrator.
  owner text,
  start float8 not null,
  current float8 not null,
  target float8 not null,
  unit text not null,
  status text not null check (status in ('on-track', 'at-risk', 'behind')),
  -- When the file last changed each. A new `current` outdates earlier reports, and a new `status` only their status.
  current_edited_at timestamptz not null,
  status_edited_at timestamptz not null,
  primary key (group_id, id)
);

-- The ids of the OKRs that it owns.
alter table agent_os.agents add okrs jsonb;
-- Why the file's latest version could not be read.
alter table agent_os.files add error text;

create index progress_by_okr on agent_os.events ((data->>'okr'), id) where type = 'okr.reported';

-- Progress lives in the log, so a rollback takes a report back by retracting it, and its undoing restores it.
create view agent_os.okr_standings with (security_invoker) as
select group_id, id, position, objective, title, owner, start, target, unit,
  case when report.at >= current_edited_at then (report.data->'current')::float8 else current end as current,
  case when report.at >= greatest(current_edited_at, status_edited_at) then report.data->>'status' else status end as status,
  greatest(report.at, current_edited_at, status_edited_at) as updated_at,
  case when report.at >= current_edited_at then report.task end as task
from agent_os.okrs left join lateral (
  select at, task, data from agent_os.events
  where type = 'okr.reported' and data->>'okr' = okrs.id
    and (select retracted from agent_os.event_texts where event_texts.id = text_id) is not true
  order by events.id desc limit 1) report on true;

-- Read before every run. Until there is a brief, an agent is told only of the OKRs that it owns.
create function agent_os.briefing(agent text) returns json language plpgsql stable
  set search_path = '' set plan_cache_mode = force_generic_plan set enable_seqscan = off set jit = off as $$
declare
  brief text := (select gist from agent_os.reports where group_id = 'main' and name = 'brief');
begin
  return json_build_object('brief', brief, 'okrs', array(
    select to_json(okr_standings) from agent_os.okr_standings
    where group_id = 'main' and (owner = agent or brief is not null) order by position));
end $$;

revoke all on function agent_os.briefing from public;
grant execute on function agent_os.briefing to agent_os_worker;
grant select on agent_os.okr_standings to agent_os_worker;
grant select, insert, update on agent_os.reports to agent_os_worker;
grant select, insert, update, delete on agent_os.okrs to agent_os_worker;
alter table agent_os.reports enable row level security;
alter table agent_os.okrs enable row level security;
create policy workers on agent_os.reports to agent_os_worker using (true);
create policy workers on agent_os.okrs to agent_os_worker using (true);
