import { advanceClock } from "@agent-os/plane/owner";
import { shown } from "./company.ts";

export const DAY = 86_400_000;

/** Ways to have reports made when a test says so, and at no other time. */
export function reportsOf(company) {
  const reports = {
    async stopSchedules() {
      await company.tick();
      await company.settle();
      await company.sql("update agent_os.schedules set fired_through = '2100-01-01', next_at = '2100-01-02'");
    },
    pass: (days) => advanceClock(company.owner, days * DAY),
    /** Does what a built-in schedule does, and returns the report if one was posted. */
    async fire(report) {
      await company.settle();
      const before = company.slack.messages("ops").length;
      await company.sql(
        "insert into agent_os.jobs (queue, priority, work, due_at) values ('reports', 3, $1, agent_os.now())",
        [{ kind: "report", report }],
      );
      await company.tick();
      await company.settle();
      const posts = company.slack.messages("ops").slice(before).map(shown);
      const made = posts.filter((post) => /\*\*(Weekly|Digest|Morning|Evening)/.test(post));
      if (made.length > 1) throw new Error(`The ${report} was posted ${made.length} times.`);
      return made[0];
    },
  };
  return reports;
}
