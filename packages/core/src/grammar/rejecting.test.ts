import { expect, test } from "vitest";
import { answer, order, parse, phrases } from "./parse.fixture.ts";

test.each(
  phrases("no | No. | nope | nah | no thanks | no, thank you | 👎 | 👎🏿 | :-1::skin-tone-4: | ❌ | *no*"),
)("%j rejects with no reason", (text) => {
  expect(parse(text)).toEqual(answer({ type: "reject", reason: null }));
});

test.each([
  ["no, too expensive", "too expensive"],
  ["No. We use Stripe already.", "We use Stripe already."],
  ["no - too slow", "too slow"],
  ["no—too slow", "too slow"],
  ["no... too slow", "too slow"],
  ["no\nToo slow.\nToo dear.", "Too slow.\nToo dear."],
  ["no because it’s fine as it is", "it’s fine as it is"],
  ["no because of GDPR", "because of GDPR"],
  ["no thanks, too slow", "too slow"],
  ["no, thanks for trying", "thanks for trying"],
  ["no, no budget", "no budget"],
  ["no, I don’t like it", "I don’t like it"],
  ["no, -5% margin", "-5% margin"],
  ["no, T-12 covers it", "T-12 covers it"],
  ["no, use blue", "use blue"],
  ["👎 too slow", "too slow"],
  ["*no, too slow*", "too slow"],
  ["*no:* too slow", "too slow"],
  ["no, *too* slow", "*too* slow"],
])("%j keeps the reason %j", (text, reason) => {
  expect(parse(text)).toEqual(answer({ type: "reject", reason }));
});

test.each([
  ["reject", null],
  ["reject it, too slow", "too slow"],
  ["Reject: wait for Q3", "wait for Q3"],
])("%j is explicit", (text, reason) => {
  expect(parse(text)).toEqual(order({ type: "reject", reason }));
});

test("only a task named before the reason is the one rejected", () => {
  const rejection = order({ type: "reject", reason: "same as T-7" });
  expect(parse("reject T-42: same as T-7")).toEqual({ ...rejection, task: 42 });
});

test("a reason may fill the longest message", () => {
  const reason = "too slow ".repeat(4_000).trim();
  expect(parse(`no, ${reason}`)).toEqual(answer({ type: "reject", reason }));
});

test.each(
  phrases(`no, go ahead | no, go | no, route to Bob | no, route to Zed | no, Bob | no, Bob should take it | no, T-12
    no, later | no, tomorrow | no, not yet | no, wait | no, that's fine | no, that’s good | no, you’re right
    no, perfect | no, p1 | no, done | no, no problem | no, not at all | no, don't cancel | no, I meant yes
    no, why? | no? | no, unless it is free | no, leave it running | 👎 just kidding | no 🙄 | no :joy: | no :D | no 👍
    no idea | no rush | no cancel | no cause for concern | no-one asked | no because | not sure | ~no~ | > no
    reject: T-12 | no, T-12, too slow | don't reject | reject the second one | reject if it costs more`),
)("%j is prose", (text) => {
  expect(parse(text)).toEqual({ type: "prose" });
});
