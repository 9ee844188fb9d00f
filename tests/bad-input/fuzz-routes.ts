import { expect } from "vitest";
import { finish, scriptRuns, use } from "../support/model.ts";
import { ROUTES, send } from "./routes.ts";
import { describeFlaw, replaced } from "./values.ts";

/** What the routes' samples name: a task that has a file, and a token to revoke. */
export async function furnish(company) {
  scriptRuns(company, use("deliver", { name: "a.md", text: "A" }), finish("Done"));
  const { id } = await company.api("/tasks", { title: "Deliver", assignee: "kai" });
  await company.api("/tokens", { name: "spare", scopes: ["read"] });
  await company.settle();
  return company.task(id);
}

/** Sends each of a route's samples as it is, and then with each flaw that `flawsOf` finds for it. */
export async function fuzzRoute(company, task, route, flawsOf) {
  const { samples, signed } = ROUTES[route];
  const deliver = (request) => (signed ? signed(company, request) : send(company, route, request));
  for (const [index, sample] of samples(company, task).entries()) {
    const valid = await deliver(sample);
    expect(valid.ok, await valid.text()).toBe(true);
    for (const flaw of await flawsOf(sample)) {
      // Made afresh, since a message with a timestamp that was seen before would stop at the door.
      const response = await deliver(replaced(samples(company, task)[index], flaw.path, flaw.value));
      const [sent, text] = [`${route}, sample ${index}: ${describeFlaw(flaw)}`, await response.text()];
      expect.soft(response.status, sent).toBeLessThan(500);
      if (!response.ok) expect.soft(text, sent).toMatch(/^\{"error":".{20,1000}"\}$/s);
    }
  }
}
