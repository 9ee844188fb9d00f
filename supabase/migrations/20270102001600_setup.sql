-- The first conversation: whether it has been offered, and where it has got to while it lasts.
alter table agent_os.company add was_setup_offered boolean not null default false, add setup jsonb;
