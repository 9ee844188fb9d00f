-- The one search: an inverted index in plain tables, kept by triggers. docs/search.md explains the ranking.
-- A GIN index would have to read every match of a common word. A B-tree can stop early.

-- Everything on one shelf is visible to the same readers, so a search never reads what it may not show.
create table agent_os.shelves (
  id integer primary key generated always as identity,
  group_id text not null default 'main',
  kind text not null,
  project text,
  owner text,
  unique nulls not distinct (group_id, kind, project, owner)
);

create table agent_os.passages (
  id bigint primary key generated always as identity,
  group_id text not null default 'main',
  shelf integer not null,
  -- The memory's id, the event text's id or the file's path.
  source text collate "C" not null,
  name text not null,
  ref text,
  task integer,
  thread bigint,
  author text,
  at timestamptz,
  text text not null,
  terms tsvector not null,
  length integer not null,
  -- Running totals for its shelf. The newest passage thus gives BM25 its statistics, with no counter to contend for.
  ordinal integer not null,
  total_length bigint not null,
  embedded_by text collate "C" not null default ''
);
create index passages_by_source on agent_os.passages (source);
create index passages_by_shelf on agent_os.passages (shelf, id);
create index passages_by_thread on agent_os.passages (thread, shelf, id) where thread is not null;
create index passages_by_model on agent_os.passages (embedded_by, id);

create table agent_os.postings (
  passage bigint not null,
  shelf integer not null,
  ordinal integer not null,
  frequency smallint not null,
  length smallint not null,
  term text collate "C" not null
) with (autovacuum_vacuum_insert_scale_factor = 0.01);
create index postings_by_term on agent_os.postings (shelf, term, passage) include (ordinal, frequency, length);

-- Indexing

-- Drops accents, splits at the punctuation that would make one token of a path or an address, and splits ideographs.
create function agent_os.terms_of(words text) returns tsvector language sql immutable
return to_tsvector('english', regexp_replace(
  regexp_replace(normalize(words, nfkd), '[\u0300-\u036f]', '', 'g'),
  '[-/\\_<>.@&:~+]|([\u3040-\u30ff\u4e00-\u9fff])', ' \1 ', 'g'));

-- A zone that this server does not know must not fail the commit that is being indexed.
create function agent_os.zone_of(of_group text) returns text language plpgsql stable set search_path = '' as $$
begin
  return coalesce((select time_zone from agent_os.company
    where group_id = of_group and pg_input_is_valid('2000-01-01 00:00 ' || time_zone, 'timestamptz')), 'UTC');
end $$;

-- Pieces of 840 characters at most, cut at the end of a line where there is one, or else of a word.
create function agent_os.split_passages(whole text) returns text[] language plpgsql immutable set search_path = '' as $$
begin
  if length(whole) <= 840 then return array[whole]; end if;
  return array(
    select string_agg(piece, '' order by n) from (
      select piece[1], n, (sum(length(piece[1])) over (order by n) - length(piece[1])) / 600 as part
      from regexp_matches(whole, '[^\n]{0,239}(?:\s|$)|\S{1,240}', 'g') with ordinality as pieces (piece, n)) pieces
    group by part order by part);
end $$;

create type agent_os.document as (
  group_id text, kind text, project text, owner text, source text, name text, ref text, task integer,
  thread text, author text, at timestamptz, heading text, body text
);

create function agent_os.index_documents(documents agent_os.document[]) returns void language plpgsql
  set search_path = '' set plan_cache_mode = force_generic_plan set jit = off as $$
declare
  place record;
begin
  for place in
    select group_id, kind, project, owner, (
      select id from agent_os.shelves where (group_id, kind) = (wanted.group_id, wanted.kind)
        and (project, owner) is not distinct from (wanted.project, wanted.owner)) as shelf,
      array_agg(documents_of.document) as documents
    from (select unnest(documents) as document) documents_of, lateral (select (documents_of.document).*) wanted
    group by 1, 2, 3, 4 order by 1, 2, 3, 4
  loop
    if place.shelf is null then
      insert into agent_os.shelves (group_id, kind, project, owner)
      values (place.group_id, place.kind, place.project, place.owner)
      on conflict (group_id, kind, project, owner) do update set kind = excluded.kind returning id into place.shelf;
    end if;
    perform agent_os.shelve(place.shelf, place.documents);
  end loop;
end $$;

-- A passage's terms are its words, its author's name, and its day and month, as in @2027-01-02 and @2027-01.
create function agent_os.shelve(onto integer, documents agent_os.document[]) returns void language plpgsql
  set search_path = '' set plan_cache_mode = force_generic_plan set jit = off
  set enable_seqscan = off set enable_bitmapscan = off as $$
declare
  newest record;
  zone text := agent_os.zone_of(documents[1].group_id);
begin
  select ordinal, total_length into newest from agent_os.passages
  where shelf >= onto and shelf <= onto order by shelf desc, id desc limit 1;
  with parsed as materialized (
    select group_id, source, name, ref, task, thread, author, at, text, row_number() over () as n,
      agent_os.terms_of(concat_ws(' ', regexp_replace(left(author, 100), '^agent:|(?<=^orchestrator):.*', ''), text))
        || coalesce(to_char(at at time zone zone, '@YYYY-MM-DD":1" @YYYY-MM":1"'), '')::tsvector as terms
    from unnest(documents), unnest(agent_os.split_passages(body)) as piece,
      concat_ws(E'\n', left(heading, 159), nullif(btrim(piece, E' \r\n\t'), '')) as text
    where text <> ''
  ), added as (
    insert into agent_os.passages
      (group_id, shelf, source, name, ref, task, thread, author, at, text, terms, length, ordinal, total_length)
    select group_id, onto, source, name, ref, task, hashtextextended(thread, 0), author, at, text, terms, length(terms),
      coalesce(newest.ordinal, 0) + n, coalesce(newest.total_length, 0) + sum(length(terms)) over (order by n)
    from parsed order by n returning id, ordinal, length, terms
  )
  insert into agent_os.postings (passage, shelf, ordinal, frequency, length, term)
  select id, onto, ordinal, cardinality(positions), length, lexeme from added, unnest(terms);
end $$;

create function agent_os.unindex(from_group text, of_kind text, of_source text) returns void language plpgsql
  set search_path = '' set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  gone record;
begin
  for gone in
    delete from agent_os.passages where source = of_source and group_id = from_group
      and (select kind from agent_os.shelves where id = shelf) = of_kind
    returning id, shelf, tsvector_to_array(terms) as terms
  loop
    delete from agent_os.postings where shelf = gone.shelf and term = any (gone.terms) and passage = gone.id;
  end loop;
end $$;

create function agent_os.memory_document(memory agent_os.memories) returns agent_os.document language sql immutable
return (memory.group_id, 'memory', memory.project, memory.owner, memory.id::text, 'M-' || memory.id::text, memory.ref,
  null, memory.thread, memory.author, memory.at, null, memory.text)::agent_os.document;

create function agent_os.index_memories() returns trigger language plpgsql set search_path = '' as $$
begin
  if tg_op = 'INSERT' then
    perform agent_os.index_documents(array(
      select agent_os.memory_document(added) from added where state = 'active' order by id));
    return null;
  end if;
  perform agent_os.unindex(old.group_id, 'memory', old.id::text);
  if new.state = 'active' then perform agent_os.index_documents(array[agent_os.memory_document(new)]); end if;
  return null;
end $$;
create trigger index_added after insert on agent_os.memories referencing new table as added
  for each statement execute function agent_os.index_memories();
create trigger index_changed after delete or update of state, owner, project, text on agent_os.memories
  for each row execute function agent_os.index_memories();

-- Only a task's events: those about a memory or a decision would repeat it, and outlive it.
create function agent_os.index_events(ids bigint[]) returns void language plpgsql
  set search_path = '' set plan_cache_mode = force_generic_plan set enable_seqscan = off set jit = off as $$
begin
  perform agent_os.index_documents(array(
    select (events.group_id, 'event', (select project from agent_os.tasks where id = task), null, text_id, 'T-' || task,
      null, task, task, actor, at, null, words)::agent_os.document
    from agent_os.events, lateral (
      select concat_ws(E'\n', text->>'title', text->>'body') as words from agent_os.event_texts
      where id = text_id and not retracted limit 1) said
    where events.id = any (ids) and type like 'task.%' and task is not null order by events.id));
end $$;

create function agent_os.index_added_events() returns trigger language plpgsql set search_path = '' as $$
declare
  ids bigint[] := array(select id from added where text_id is not null);
begin
  if ids <> '{}' then perform agent_os.index_events(ids); end if;
  return null;
end $$;
create trigger index_added after insert on agent_os.events referencing new table as added
  for each statement execute function agent_os.index_added_events();

create function agent_os.index_changed_text() returns trigger language plpgsql set search_path = '' as $$
declare
  of_task integer := (select task from agent_os.passages where source = old.id::text limit 1);
begin
  perform agent_os.unindex(old.group_id, 'event', old.id::text);
  perform agent_os.index_events(array(select id from agent_os.events where task = of_task and text_id = new.id));
  return null;
end $$;
create trigger index_changed after update or delete on agent_os.event_texts
  for each row execute function agent_os.index_changed_text();

create function agent_os.index_moved_task() returns trigger language plpgsql set search_path = '' as $$
begin
  perform agent_os.unindex(group_id, 'event', text_id::text) from agent_os.events where task = new.id;
  perform agent_os.index_events(array(select id from agent_os.events where task = new.id));
  return null;
end $$;
create trigger index_moved after update of project on agent_os.tasks
  for each row when (old.project is distinct from new.project) execute function agent_os.index_moved_task();

create function agent_os.decision_document(decision agent_os.decisions) returns agent_os.document language sql stable
return (decision.group_id, 'decision', null, null, decision.path, decision.path, null, null, null, null,
  case when pg_input_is_valid(decision.date, 'date')
    then (decision.date::date + time '12:00') at time zone agent_os.zone_of(decision.group_id) end,
  'Decision (' || decision.status || '): ' || decision.title, decision.body)::agent_os.document;

create function agent_os.index_decision() returns trigger language plpgsql set search_path = '' as $$
begin
  if tg_op <> 'INSERT' then perform agent_os.unindex(old.group_id, 'decision', old.path); end if;
  if tg_op <> 'DELETE' then perform agent_os.index_documents(array[agent_os.decision_document(new)]); end if;
  return null;
end $$;
create trigger index_changed after insert or update or delete on agent_os.decisions
  for each row execute function agent_os.index_decision();

create function agent_os.knowledge_document(file agent_os.files) returns agent_os.document language sql immutable
return (file.group_id, 'knowledge', null, null, file.path, file.path, null, null, null, null, null,
  substr(file.path, length('knowledge/') + 1), file.text)::agent_os.document;

create function agent_os.index_file() returns trigger language plpgsql set search_path = '' as $$
begin
  if old.path like 'knowledge/%' then perform agent_os.unindex(old.group_id, 'knowledge', old.path); end if;
  if new.path like 'knowledge/%' and new.text is not null then
    perform agent_os.index_documents(array[agent_os.knowledge_document(new)]);
  end if;
  return null;
end $$;
create trigger index_changed after insert or update or delete on agent_os.files
  for each row execute function agent_os.index_file();

-- Ranking

create function agent_os.bm25(frequency float8, relative_length float8) returns float8 language sql immutable
return frequency * 2.2 / (frequency + 1.2 * (0.7 + 0.3 * relative_length));

-- The best passages for some terms, and each term's weight, from a bounded number of postings.
create function agent_os.shortlist(
  shelf_ids integer[], wanted text[], except_task integer, how_many integer,
  out passages bigint[], out weights jsonb, out mean_length float8
) language plpgsql stable set search_path = '' set plan_cache_mode = force_generic_plan set jit = off
  set enable_seqscan = off set enable_bitmapscan = off as $$
declare
  sample constant integer := 8;
  budget constant integer := 6000;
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
      select count(*) as seen, min(ordinal) as oldest from (
        select ordinal from agent_os.postings where postings.shelf = shelf.id and postings.term = term.term
        order by passage desc limit sample) few) sampled
    where seen > 0
  -- Short lists say most, so they are read whole while the budget lasts. The rest give their newest.
  ), allowed as (
    select shelf, lists.size, term, ceil(case when sum(estimate) over (order by estimate rows unbounded preceding) <= budget
      then estimate * 3 + 50 else 0 end + budget / 3.0 / count(*) over ())::integer as allowance
    from lists
  ), read as materialized (
    select term, listed.*, case when cardinality(ids) < allowance then cardinality(ids)
      else allowance * allowed.size / greatest(allowed.size - oldest + 1.0, allowance)::float8 end as matches
    from allowed, lateral (
      select array_agg(passage) as ids, array_agg(agent_os.bm25(frequency, length / mean_length)) as scores, min(ordinal) as oldest
      from (select passage, frequency, length, ordinal from agent_os.postings
        where postings.shelf = allowed.shelf and postings.term = allowed.term order by passage desc limit allowance) newest) listed
  ), rarity as materialized (
    select term, ln(1 + (greatest(total - sum(matches), 0) + 0.5) / (sum(matches) + 0.5)) as weight from read group by term
  )
  select (select jsonb_object_agg(term, weight) from rarity), array(
    select id from (
      select id from read join rarity using (term), lateral (select unnest(ids) as id, unnest(scores) as score) posting
      group by id order by sum(weight * score) desc, id desc) ranked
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
    select id, author, (
      select coalesce(sum((best.weights->lexeme)::float8 * agent_os.bm25(cardinality(positions), length / best.mean_length)), 0)
      from unnest(ts_filter(setweight(terms, 'A', wanted), '{a}'))) as score
    from agent_os.passages where id = any (array(select unnest(id || earlier || later) from around))
  ), shares as (
    select id, own.score, author from own
    union all
    select unnest(array[earlier[1], earlier[2], later[1], later[2]]), own.score * unnest('{0.3, 0.2, 0.5, 0.25}'::float8[]), null
    from around join own using (id)
  ), named as materialized (
    select author from own group by author having tsvector_to_array(
      agent_os.terms_of(regexp_replace(left(author, 100), '^agent:|(?<=^orchestrator):.*', ''))) && words
  )
  select id, sum(shares.score) * case when max(author) in (select author from named) then 1.5 else 1 end::float8
  from shares where id is not null group by id order by 2 desc, 1 desc;
end $$;

-- Meaning, where the server has pgvector. Vectors are padded to one length, so that any model fits the index.
do $$
declare
  home text;
begin
  if not exists (select from pg_available_extensions where name = 'vector') then
    create function agent_os.nearest(shelf_ids integer[], embedding real[], size integer) returns bigint[]
      language sql immutable return '{}'::bigint[];
    return;
  end if;
  create schema if not exists extensions;
  create extension if not exists vector schema extensions;
  select extnamespace::regnamespace into home from pg_extension where extname = 'vector';
  execute format($sql$
    grant usage on schema %1$s to agent_os_worker;
    create table agent_os.embeddings (
      passage bigint primary key references agent_os.passages on delete cascade,
      shelf integer not null,
      embedding %1$s.halfvec(1536) not null
    );
    alter table agent_os.embeddings alter embedding set storage plain;
    create index embeddings_by_meaning on agent_os.embeddings using hnsw (embedding %1$s.halfvec_cosine_ops);
    alter table agent_os.embeddings enable row level security;
    create policy workers on agent_os.embeddings to agent_os_worker using (true);
    grant select, insert, update on agent_os.embeddings to agent_os_worker;

    create function agent_os.nearest(shelf_ids integer[], embedding real[], size integer) returns bigint[]
      language plpgsql set search_path = %1$s as $body$
    declare
      meaning halfvec := embedding;
    begin
      -- Keeps walking the index past passages that are out of scope.
      perform set_config('hnsw.iterative_scan', 'strict_order', true);
      return array(select passage from (
        select passage, embeddings.embedding <=> meaning as distance from agent_os.embeddings
        where shelf = any (shelf_ids) order by 2 limit size) closest where distance < 0.8);
    end $body$
  $sql$, home);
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

do $$
declare
  name text;
begin
  foreach name in array '{shelves, passages, postings}'::text[] loop
    execute format('alter table agent_os.%I enable row level security', name);
    execute format('create policy workers on agent_os.%I to agent_os_worker using (true)', name);
  end loop;
end $$;
grant select, insert, update (kind) on agent_os.shelves to agent_os_worker;
grant select, insert, delete, update (embedded_by) on agent_os.passages to agent_os_worker;
grant select, insert, delete on agent_os.postings to agent_os_worker;
revoke all on all functions in schema agent_os from public;
grant execute on function
  agent_os.terms_of, agent_os.zone_of, agent_os.split_passages, agent_os.index_documents, agent_os.shelve, agent_os.unindex,
  agent_os.memory_document, agent_os.decision_document, agent_os.knowledge_document, agent_os.index_events,
  agent_os.bm25, agent_os.shortlist, agent_os.rank_by_words, agent_os.nearest, agent_os.search to agent_os_worker;

-- What was there before the search.
select agent_os.index_documents(array(
  select agent_os.memory_document(memories) from agent_os.memories where state = 'active' order by id));
select agent_os.index_documents(array(select agent_os.decision_document(decisions) from agent_os.decisions));
select agent_os.index_documents(array(
  select agent_os.knowledge_document(files) from agent_os.files where path like 'knowledge/%' and text is not null));
select agent_os.index_events(array_agg(id)) from agent_os.events where text_id is not null
group by id / 10000 order by id / 10000;
