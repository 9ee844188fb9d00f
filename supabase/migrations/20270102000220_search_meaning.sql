-- Empty when there is none, and null until the runner has said.
alter table agent_os.company add embedding_model text;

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

revoke all on all functions in schema agent_os from public;
grant execute on function agent_os.nearest to agent_os_worker;
