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

-- Drops accents, splits at the punctuation that would make one token of a path or an address, and splits ideographs.
create function agent_os.terms_of(words text) returns tsvector language sql immutable
return to_tsvector('english', regexp_replace(
  regexp_replace(normalize(words, nfkd), '[\u0300-\u036f]', '', 'g'),
  '[-/\\_<>.@&:~+]|([\u3040-\u30ff\u4e00-\u9fff])', ' \1 ', 'g'));

create function agent_os.name_of(author text) returns text language sql immutable
return regexp_replace(left(author, 100), '^agent:|(?<=^orchestrator):.*', '');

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
      agent_os.terms_of(concat_ws(' ', agent_os.name_of(author), text))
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
grant execute on function agent_os.terms_of, agent_os.name_of, agent_os.zone_of, agent_os.split_passages,
  agent_os.index_documents, agent_os.shelve to agent_os_worker;
