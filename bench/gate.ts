import { DAYS, judge, LEVELS, type Source } from "@agent-os/core";
import { percentile, range } from "./measure.ts";

const CALLS_PER_SAMPLE = 50;

/** Milliseconds of CPU for one verdict among that many rules, each in a decision of its own and all about the action's class. */
export function timeGate(rules: number): number {
  const committed = range(rules).map(
    (index): Source => ({
      path: `decisions/${index}-rule.md`,
      title: `Rule ${index}`,
      rules: [
        {
          agents: index % 3 === 0 ? undefined : [`agent-${index % 10}`],
          classes: [index % 2 === 0 ? "email.send" : "email.*"],
          level: LEVELS[index % 3],
          days: index % 5 === 0 ? DAYS.slice(index % 7) : undefined,
          recipients: index % 4 === 0 ? undefined : [`*@customer-${index % 50}.test`],
          rate: index % 6 === 0 ? { count: 1_000, per: "day" } : undefined,
        },
      ],
    }),
  );
  const tallies = range(10).map((index) => ({
    agent: `agent-${index}`,
    class: "email.send",
    hour: 1,
    day: 5,
    week: 20,
  }));
  const policy = { timeZone: "Europe/Lisbon", committed, pending: [], tallies };
  const samples = range(21).map((sample) => {
    const before = process.cpuUsage();
    for (const call of range(CALLS_PER_SAMPLE)) {
      const request = { class: "email.send", outward: true, recipients: [`a@customer-${call}.test`] };
      judge(policy, { agent: `agent-${sample % 10}`, request, at: new Date(), outside: null });
    }
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000 / CALLS_PER_SAMPLE;
  });
  return percentile(samples, 0.5);
}
