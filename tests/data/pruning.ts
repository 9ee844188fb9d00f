import { expect, test } from "vitest";
import { finish, scriptRuns } from "../support/model.ts";
import { envelope, postSigned, replyEvent } from "../support/slack-requests.ts";
import { tablesHolding } from "./scan.ts";

const DAY = 86_400_000;

export function testPruning(company) {
  const count = async (rows) =>
    (await company.sql(`select count(*)::integer from agent_os.${rows}`))[0].count;
  const transcriptOf = (task) =>
    count(`run_messages join agent_os.runs on id = run where task = ${task.id.slice(2)}`);
  /** The first tick after a gap starts the sweep, which pruning waits for. */
  async function pass(days) {
    for (const milliseconds of [days * DAY, 0]) {
      await company.advance(milliseconds);
      await company.settle();
    }
  }
  const kept = {};

  test("a transcript goes after 30 days and not before, and the log stays whole", async () => {
    // Otherwise a month of scheduled work would come due.
    await company.sql("update agent_os.schedules set paused = true");
    scriptRuns(company, finish("The result"));
    kept.done = await company.createTask({ assignee: "kai", status: "proposed" });
    kept.yes = envelope(company, replyEvent(kept.done, "yes"));
    await postSigned(company, kept.yes);
    await company.untilStatus(kept.done, "done");
    kept.open = await company.createTask({ assignee: "kai", status: "proposed" });
    kept.later = await company.reply(kept.open, "defer 300 days");
    kept.request = await company.slack.say({ channel: "planning", text: "Kai: count the pebbles" });
    await company.settle();
    kept.answers = [
      await company.command(`why ${kept.done.id}`),
      await company.command(`context ${kept.done.id}`),
    ];
    const events = await company.events(kept.done);

    await pass(29);
    expect(await transcriptOf(kept.done)).toBeGreaterThan(0);
    await pass(2);
    expect(await transcriptOf(kept.done)).toBe(0);
    expect(
      await count("runs where prompt is not null and started_at < agent_os.now() - interval '30 days'"),
    ).toBe(0);
    expect(await company.events(kept.done)).toEqual(events);
    expect(await company.sql("select * from agent_os.prunable(1)")).toEqual([
      { runs: [], messages: [], prompts: [], rollbacks: [] },
    ]);
  });

  test("`why`, `context` and rollback say what they said before", async () => {
    const { id } = kept.done;
    expect([await company.command(`why ${id}`), await company.command(`context ${id}`)]).toEqual(
      kept.answers,
    );
    expect(await company.command(`rollback ${id}`)).toContain(id);
    await company.command("cancel rollback");
  });

  test("neither a late retry nor a sweep acts on a pruned message again", async () => {
    expect(
      await count(`messages where key like '%${kept.request.ts}' or key like '%${kept.yes.event.ts}'`),
    ).toBe(0);
    const before = [await count("tasks"), await company.events(kept.done)];
    expect((await postSigned(company, kept.yes)).status).toBe(200);
    // To Slack's stand-in, whose clock has not moved, this sweep covers every message there is.
    await pass(1);
    expect([await count("tasks"), await company.events(kept.done)]).toEqual(before);
    await company.slack.say({ channel: "planning", text: "Kai: count them again" });
    expect(await count("tasks")).toBe(before[0] + 1);
  });

  test("deleting an old message still holds the open task that it moved", async () => {
    await company.slack.remove({ channel: "planning", ts: kept.later.ts });
    await company.untilStatus(kept.open, "blocked");
  });

  test("deleting a message whose row is pruned still hides its words from agents", async () => {
    await company.slack.remove({ channel: "planning", ts: kept.request.ts });
    await expect.poll(() => count(`event_texts where retracted and text->>'title' ~* 'pebbles'`)).toBe(1);
  });

  test("packing postings changes no search, and what is erased leaves the packs", async () => {
    const texts = Array.from(
      { length: 1_150 },
      (_, n) => `Pebble ${"heap ".repeat(n % 3)} kind${n % 40} number${n}`,
    );
    texts[7] = "Pebble from Ondine Marrowgate";
    for (const part of [texts.slice(0, 1_000), texts.slice(1_000)])
      await company.api("/memories", { memories: part.map((text) => ({ text })) });
    const search = () =>
      Promise.all(
        ["pebble", "kind7 heap", "number3", "marrowgate"].map((q) => company.api(`/recall?q=${q}&limit=40`)),
      );
    const before = await search();
    for (const _ of [1, 2]) await company.tick();
    expect(await count("posting_packs where term = 'pebbl'")).toBe(2);
    expect(await search()).toEqual(before);

    await company.sql("update agent_os.memories set text = 'Pebble' where text like '%Marrowgate'");
    expect(await tablesHolding(company, "marrowgat")).toEqual([]);
    await company.command(`forget ${before[2].results[0].id}`);
    expect(
      await count("posting_packs where term = 'number3' or cardinality(passages) <> cardinality(figures)"),
    ).toBe(0);
  });

  test("a backlog goes in batches", async () => {
    await company.sql(`
      insert into agent_os.messages (key, ref, said_at, received_at, reply, effects)
      select 'old' || n, 'old', '2020-01-01', '2020-01-01', '', '{}' from generate_series(1, 600) n`);
    await company.tick();
    expect(await count("messages where ref = 'old'")).toBe(100);
    await company.tick();
    expect(await count("messages where ref = 'old'")).toBe(0);
  });
}
