import { afterAll, afterEach, beforeAll, expect, vi } from "vitest";
import { startCompany } from "./company.ts";

/** One company for a whole test file, since starting one takes seconds. */
export function sharedCompany(options) {
  const company = {};
  beforeAll(async () => {
    Object.assign(company, await startCompany(options));
    await company.settle();
  });
  afterEach(async () => {
    company.model.script(null);
    // A run left over from one test would take the replies that the next has scripted.
    const runs = () =>
      company.sql("select work from agent_os.ready_jobs where work->>'kind' in ('run', 'read')");
    await vi.waitFor(async () => expect(await runs()).toEqual([]), { timeout: 20_000, interval: 60 });
  });
  afterAll(() => company.close());
  return company;
}
