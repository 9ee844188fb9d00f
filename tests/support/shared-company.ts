import { afterAll, afterEach, beforeAll } from "vitest";
import { startCompany } from "./company.ts";

/** One company for a whole test file, since starting one takes seconds. */
export function sharedCompany(options) {
  const company = {};
  beforeAll(async () => {
    Object.assign(company, await startCompany(options));
    await company.settle();
  });
  afterEach(() => company.model.script(null));
  afterAll(() => company.close());
  return company;
}
