/** The tables, of any schema of ours, in which some row matches a pattern in any case. */
export async function tablesHolding(company, pattern) {
  const tables = await company.sql(
    "select tablename from pg_tables where schemaname = 'agent_os' order by 1",
  );
  const tests = tables.map(
    ({ tablename }) =>
      `select '${tablename}' as name where exists (select from agent_os.${tablename} r where r::text ~* $1)`,
  );
  return (await company.sql(tests.join(" union all "), [pattern])).map(({ name }) => name);
}
