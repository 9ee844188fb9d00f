import { expect, test } from "vitest";
import { teamOf } from "../grammar/parse.fixture.ts";
import { parseNumberedReply } from "./numbered-reply.ts";

const team = {
  agents: teamOf({ kai: "Kai", bob: "Bob" }),
  now: new Date("2027-01-06T15:00Z"),
  timeZone: "UTC",
};

function read(text) {
  const meaning = ({ intent }) =>
    intent.type === "move" ? intent.commands.map(({ type }) => type).join("+") : intent.type;
  return (
    parseNumberedReply(text, team)
      ?.answers.map((answer) => `${answer.numbers}:${meaning(answer)}`)
      .join(" ") ?? null
  );
}

test.each([
  "1 yes, 2 no, 3 to Kai",
  "1 yes 2 no 3 to kai",
  "1. Yes\n2. No\n3. Kai",
  "1) yes 2) no 3) route to Kai",
  "1y 2n 3 @kai",
  "#1 👍 #2 👎 #3 → Kai",
  "1: yes; 2: no; 3: give it to Kai.",
  "1 - yes\r\n2 - no\r\n3 -> kai",
  "• 1 yes\n• 2 no\n• 3 to Kai",
  "1 yes, 2 no and 3 to Kai, thanks",
  "1 ok. 2 nope. 3 Kai.",
  "1=yes / 2=no / 3=Kai",
  "`1 yes, 2 no, 3 to Kai`",
  "1 yes, 2 no, too costly, 3 to Kai",
  "yes to 1, no to 2, give 3 to Kai",
  "approve 1 and reject 2, route 3 to Kai",
])("%j approves, rejects and routes", (text) => {
  expect(read(text)).toBe("1:approve 2:reject 3:route");
});

test.each([
  ["1, 2 and 4 yes, 3 no", "1,2,4:approve 3:reject"],
  ["1-3 yes 4,5 no", "1,2,3:approve 4,5:reject"],
  ["1 2 3 yes", "1,2,3:approve"],
  ["2 no, the rest yes", "2:reject rest:approve"],
  ["2 no, all the rest later", "2:reject rest:defer"],
  ["yes to all", "rest:approve"],
  ["1 yes, to Kai, p1, 2 later", "1:approve+route+priority 2:defer"],
  ["1 use the blue one, 2 yes", "1:prose 2:approve"],
  ["1 yes but only if it is cheap", "1:prose"],
  ["1 to Kia", "1:unclear"],
])("%j is %s", (text, meaning) => {
  expect(read(text)).toBe(meaning);
});

test.each([
  ["1 in 2 days, 3 yes", "1:defer 3:approve"],
  ["1 yes 2 in 3 days", "1:approve 2:defer"],
  ["1 yes, 15 March", "1:approve+defer"],
  ["1 tomorrow, 9am, 2 no", "1:defer 2:reject"],
  ["1 tomorrow at 9, 2 yes", "1:defer 2:approve"],
  ["1 tomorrow 9, 2 yes", "1:defer 2:approve"],
  ["1 no, same as 2, 3 yes", "1:reject 3:approve"],
  ["1 no, it costs 3 times too much", "1:reject"],
  ["1 priority 2", "1:priority"],
  ["1 2027-03-15", "1:defer"],
])("a number inside an answer names no item: %j", (text, meaning) => {
  expect(read(text)).toBe(meaning);
});

test.each([
  "stop all",
  "pause all",
  "all done",
  "all ok",
  "everything looks good",
  "yes to all but 2",
  "all yes except 2",
  "approve T-12",
  "snooze 2 hours",
  "Kai: write 3 taglines",
  "1-99 ".repeat(5_000),
])("other words are no answer to a list, case %#", (text) => {
  expect(read(text)).toBeNull();
});
