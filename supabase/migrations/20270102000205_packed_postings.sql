-- A posting is a row and an index entry, which is quick to write and takes over 100 bytes for 16 of data.
-- So the tick packs older ones: a row for each term of 500 passages. A search finds exactly what it did before.
create table agent_os.posting_packs (
  shelf integer not null,
  term text collate "C" not null,
  -- No passage in it is newer, and every passage of an earlier pack is older.
  through bigint not null,
  -- Newest first. Each figure holds a posting's ordinal, frequency and length, in 32, 16 and 16 bits.
  passages bigint[] not null,
  figures bigint[] not null,
  primary key (shelf, term, through)
);
alter table agent_os.shelves add packed_through bigint not null default 0;

-- Plain SQL, so that the planner inlines it. Packs are read only as far as loose postings fall short.
create function agent_os.newest_postings(of_shelf integer, of_term text, most integer)
returns table (passage bigint, ordinal integer, frequency smallint, length smallint) language sql stable as $$
  (select passage, ordinal, frequency, length from agent_os.postings
    where shelf = of_shelf and term = of_term order by passage desc limit most)
  union all
  (select passage, (figure >> 32)::integer, (figure >> 16 & 65535)::smallint, (figure & 65535)::smallint from (
    select unnest(passages) as passage, unnest(figures) as figure from (
      select passages, figures from agent_os.posting_packs
      where shelf = of_shelf and term = of_term order by through desc limit most) packs) unpacked)
  limit most
$$;

-- The newest hundred stay loose, since passages commit out of order.
create function agent_os.shelf_to_pack() returns integer language plpgsql stable set search_path = ''
  set plan_cache_mode = force_generic_plan set enable_bitmapscan = off set jit = off as $$
begin
  return (select id from agent_os.shelves where (
    select passages.id from agent_os.passages
    where (shelf, passages.id) > (shelves.id, packed_through) and shelf <= shelves.id
    order by shelf, passages.id offset 599 limit 1) is not null limit 1);
end $$;

create function agent_os.pack_postings() returns void language plpgsql security definer set search_path = ''
  set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  place agent_os.shelves;
  newest bigint;
  batch_terms text[];
begin
  select * into place from agent_os.shelves where id = (select agent_os.shelf_to_pack()) for update skip locked;
  with batch as (
    select id, terms from agent_os.passages where shelf = place.id and id > place.packed_through order by id limit 500)
  select (select max(id) from batch), array(select distinct unnest(tsvector_to_array(terms)) from batch) into newest, batch_terms;
  if newest is null then return; end if;

  with loose as (
    delete from agent_os.postings
    where shelf = place.id and term = any (batch_terms) and passage > place.packed_through and passage <= newest returning *)
  insert into agent_os.posting_packs (shelf, term, through, passages, figures)
  select place.id, term, newest, array_agg(passage order by passage desc),
    array_agg((ordinal::bigint << 32) | (frequency::bigint << 16) | length order by passage desc)
  from loose group by term;
  update agent_os.shelves set packed_through = newest where id = place.id;
end $$;

-- A pack that is left empty goes, since its term may be someone's name.
create function agent_os.unindex(from_group text, of_kind text, of_source text) returns void language plpgsql
  set search_path = '' set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  gone record;
  loose integer;
  pack bigint;
begin
  for gone in
    delete from agent_os.passages where source = of_source and group_id = from_group
      and (select kind from agent_os.shelves where id = shelf) = of_kind
    returning id, shelf, tsvector_to_array(terms) as terms
  loop
    delete from agent_os.postings where shelf = gone.shelf and term = any (gone.terms) and passage = gone.id;
    get diagnostics loose = row_count;
    continue when loose = cardinality(gone.terms);

    select through into pack from agent_os.posting_packs
    where shelf = gone.shelf and term = gone.terms[1] and through >= gone.id order by through limit 1;
    update agent_os.posting_packs set passages = array_remove(passages, gone.id),
      figures = figures[:array_position(passages, gone.id) - 1] || figures[array_position(passages, gone.id) + 1:]
    where shelf = gone.shelf and term = any (gone.terms) and through = pack and gone.id = any (passages);
    delete from agent_os.posting_packs where shelf = gone.shelf and term = any (gone.terms) and through = pack and passages = '{}';
  end loop;
end $$;

alter table agent_os.posting_packs enable row level security;
create policy workers on agent_os.posting_packs to agent_os_worker using (true);
grant select, update (passages, figures), delete on agent_os.posting_packs to agent_os_worker;
revoke all on function agent_os.newest_postings, agent_os.shelf_to_pack, agent_os.pack_postings, agent_os.unindex from public;
grant execute on function agent_os.newest_postings, agent_os.shelf_to_pack, agent_os.pack_postings, agent_os.unindex
  to agent_os_worker;
