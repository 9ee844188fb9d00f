-- Ranking. These are functions held to generic plans, because planning them costs more than running them.

create function agent_os.bm25(frequency float8, relative_length float8) returns float8 language sql immutable
return frequency * 2.2 / (frequency + 1.2 * (0.25 + 0.75 * relative_length));

-- The best passages for some terms, and each term's weight, from a bounded number of postings.
create function agent_os.shortlist(
  shelf_ids integer[], wanted text[], except_task integer, how_many integer,
  out passages bigint[], out weights jsonb, out mean_length float8
) language plpgsql stable set search_path = '' set plan_cache_mode = force_generic_plan set jit = off
  set enable_seqscan = off set enable_bitmapscan = off as $$
declare
  sample constant integer := 8;
  budget constant integer := 6000;
  remainder constant integer := 400;
  sizes integer[];
  total float8;
begin
  select array_agg(id), array_agg(ordinal), sum(ordinal), greatest(sum(total_length) / sum(ordinal), 1)
  into shelf_ids, sizes, total, mean_length
  from unnest(shelf_ids) as id, lateral (
    select ordinal, total_length from agent_os.passages newest
    where shelf >= id.id and shelf <= id.id order by shelf desc, newest.id desc limit 1) newest;

  -- How far back a list's newest few postings reach tells how long it is.
  with lists as materialized (
    select shelf.id as shelf, shelf.size, term,
      case when seen < sample then seen else seen * shelf.size / greatest(shelf.size - oldest + 1.0, seen)::float8 end as estimate
    from unnest(shelf_ids, sizes) as shelf (id, size), unnest(wanted) as term, lateral (
      select count(*) as seen, min(ordinal) as oldest from agent_os.newest_postings(shelf.id, term.term, sample)) sampled
    where seen > 0
  -- Rare terms say most, so their lists are read whole while the budget lasts. The rest give their newest.
  ), allowed as (
    select shelf, lists.size, term, ceil(case
      when sum(estimate) over (order by estimate rows unbounded preceding) <= budget and estimate <= total / 3 + 50
      then estimate * 3 + 200 else sample + remainder / count(*) over () end)::integer as allowance
    from lists
  ), read as materialized (
    select term, listed.*, case when cardinality(ids) < allowance then cardinality(ids)
      else allowance * allowed.size / greatest(allowed.size - oldest + 1.0, allowance)::float8 end as matches
    from allowed, lateral (
      select array_agg(passage) as ids, array_agg(agent_os.bm25(frequency, length / mean_length)) as scores, min(ordinal) as oldest
      from agent_os.newest_postings(allowed.shelf, allowed.term, allowance)) listed
  ), rarity as materialized (
    select term, ln(1 + (greatest(total - sum(matches), 0) + 0.5) / (sum(matches) + 0.5)) as weight from read group by term
  )
  select (select jsonb_object_agg(term, weight) from rarity), array(
    select id from (
      select id from read join rarity using (term), lateral (select unnest(ids) as id, unnest(scores) as score) posting
      group by id order by sum(weight * score) desc, id desc
      -- Keeps the test below from being run on every posting.
      offset 0) ranked
    where except_task is null or (select task from agent_os.passages where passages.id = ranked.id) is distinct from except_task
    limit how_many)
  into weights, passages;
end $$;

-- Scores the shortlist and its neighbours in full, and returns them best first.
create function agent_os.rank_by_words(
  shelf_ids integer[], query text, dates text[], except_task integer, size integer
) returns table (passage bigint, score float8) language plpgsql stable
  set search_path = '' set plan_cache_mode = force_generic_plan set jit = off
  set enable_seqscan = off set enable_bitmapscan = off as $$
declare
  words text[] := array(select lexeme from unnest(agent_os.terms_of(left(query, 2000))) order by positions[1] limit 32);
  wanted text[] := words || dates;
  best record;
begin
  select * into best from agent_os.shortlist(shelf_ids, wanted, except_task, size);
  if best.passages = '{}' then return; end if;
  return query
  with around as materialized (
    select id, array(
        select id from agent_os.passages where thread = hit.thread and shelf = hit.shelf and id < hit.id
        order by id desc limit 2) as earlier, array(
        select id from agent_os.passages where thread = hit.thread and shelf = hit.shelf and id > hit.id
        order by id limit 2) as later
    from agent_os.passages hit where id = any (best.passages)
  ), own as materialized (
    select id, author, thread, case when text like '%?' then 0.3 else 0 end::float8 as to_answer, (
      select coalesce(sum((best.weights->lexeme)::float8 * agent_os.bm25(cardinality(positions), length / best.mean_length)), 0)
      from unnest(ts_filter(setweight(terms, 'A', wanted), '{a}'))) as score
    from agent_os.passages where id = any (array(select unnest(id || earlier || later) from around))
  -- A passage takes a share of its thread's best score and of its neighbours'. One with no thread makes up for both.
  -- A question passes more of its own to what follows it.
  ), shares as (
    select id, author, case when thread is null then own.score * 2
      else own.score * (1 - to_answer) + 0.3 * max(own.score) over (partition by thread) end as score
    from own
    union all
    select unnest(array[earlier[2], earlier[1], later[1], later[2]]), null,
      own.score * unnest(array[0.25, 0.5, 0.5 + to_answer, 0.25])
    from around join own using (id)
  ), named as materialized (
    select author from own group by author having tsvector_to_array(agent_os.terms_of(agent_os.name_of(author))) && words
  )
  select id, sum(shares.score) * case when max(author) in (select author from named) then 2 else 1 end
  from shares where id is not null group by id order by 2 desc, 1 desc;
end $$;

-- A null reader is the orchestrator. `dates` are date terms, and `days_ago` more of them by the company's calendar.
create function agent_os.search(
  in_group text, reader text, every_project boolean, in_project text, kinds text[], except_task integer,
  query text, dates text[], days_ago integer[], embedding real[], wanted integer
) returns json language plpgsql stable set search_path = '' set plan_cache_mode = force_generic_plan set jit = off
  set enable_seqscan = off as $$
declare
  size integer := greatest(wanted * 5, 20);
  shelf_ids integer[] := array(
    select id from agent_os.shelves where group_id = in_group and (kinds is null or kind = any (kinds))
      and (reader is null or owner is null or owner = reader) and (every_project or project is null or project = in_project));
  close bigint[] := case when embedding is null then '{}' else agent_os.nearest(shelf_ids, embedding, size) end;
begin
  if days_ago <> '{}' then
    dates := dates || array(
      select to_char((agent_os.now() at time zone agent_os.zone_of(in_group))::date - days, '@YYYY-MM-DD')
      from unnest(days_ago) as days);
  end if;
  return to_json(array(
    -- With an embedding, the two rankings are fused by reciprocal rank.
    with scored as (
      select id, sum(score) as score from (
        select id, case when close = '{}' then score else 1 / (60 + rank::float8) end as score
        from agent_os.rank_by_words(shelf_ids, query, array(select distinct unnest(dates)), except_task, size)
          with ordinality as ranked (id, score, rank) where rank <= size
        union all
        select id, 1 / (60 + rank::float8) from unnest(close) with ordinality as ranked (id, rank)) rankings
      group by id
    -- A knowledge file may give several passages. Anything else gives its best.
    ), hits as (
      select distinct on (kind, source, case when kind = 'knowledge' then id end) *
      from scored, lateral (
        select (select kind from agent_os.shelves where shelves.id = shelf), source, name, ref, task, text, author, at
        from agent_os.passages where passages.id = scored.id limit 1) passage
      where (task = except_task) is not true
      order by kind, source, case when kind = 'knowledge' then id end, score desc
    )
    select json_build_object('kind', kind, 'id', name, 'ref', coalesce(ref, name), 'text', text, 'author', author,
      'at', at, 'score', score)
    from hits order by score desc, id desc limit wanted));
end $$;

revoke all on all functions in schema agent_os from public;
grant execute on function agent_os.bm25, agent_os.shortlist, agent_os.rank_by_words, agent_os.search to agent_os_worker;
