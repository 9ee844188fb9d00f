import * as fc from "fast-check";
import { expect, test } from "vitest";
import { TaskCommand } from "../commands/command.ts";
import { LIMITS } from "../limits.ts";
import { parse, phrases } from "./parse.fixture.ts";

test.each([
  [
    "status | Status? | status please | what’s the status? | @router status | *@router* status | `@router status`",
    { type: "status" },
  ],
  ["help | Help! | what can I say? | @router", { type: "help" }],
  ["who | who? | team", { type: "who", agent: null }],
  ["who kai | who is Kai? | who’s @kai", { type: "who", agent: "kai" }],
  ["confirm | Confirmed. | yes, confirm", { type: "confirm" }],
  ["pause | PAUSE!!! | please pause | pause now", { type: "pause", agent: null, bare: true }],
  [
    "pause all | pause everyone | stop all | stop everything now",
    { type: "pause", agent: null, bare: false },
  ],
  ["pause kai | pause @Kai please | stop kai", { type: "pause", agent: "kai", bare: false }],
  ["resume | unpause", { type: "resume", agent: null, bare: true }],
  ["resume all | unpause everyone", { type: "resume", agent: null, bare: false }],
  ["resume kai | unpause Kai", { type: "resume", agent: "kai", bare: false }],
  ["resume? | confirm? | don't resume | resume all but Kai | pause it | stop, Kai", { type: "prose" }],
  ["who knows | help me write it | status of the launch | do not confirm", { type: "prose" }],
])("%s", (table, intent) => {
  for (const text of phrases(table)) expect(parse(text), text).toEqual(intent);
});

test.each(["", " \n"])("the empty message %j asks for help", (text) => {
  expect(parse(text)).toEqual({ type: "help" });
});

test("any text has a meaning, and any move holds valid commands, one of a type", async () => {
  const word = fc.constantFrom(
    ...phrases(`yes | no | defer | until | in | at | on | next | week | months | tomorrow | friday | feb | march | 0 | 9
      29 | 31 | 999 | 0000 | 9999 | 13/13 | 31/2 | 0000-01-01 | 2027-13-45 | 24:00 | 9pm | night | route | to | Kai | Sam
      @ | T-4 | p1 | pause | who | because | * | _ | : | , | ? | 👍`),
  );
  const nearlyCommand = fc.array(word, { maxLength: 6 }).map((words) => words.join(" "));
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    nearlyCommand,
    nearlyCommand.map((words) => `defer ${words}`),
  );
  const property = fc.property(text, fc.boolean(), (said, inTaskThread) => {
    const intent = parse(said, { inTaskThread });
    if (intent.type !== "move") return;
    const types = intent.commands.map((command) => TaskCommand.parse(command).type);
    expect(types).not.toEqual([]);
    expect(types).toEqual([...new Set(types)]);
  });
  await fc.assert(property, { seed: 4, numRuns: 10_000 });
});

test.each(["a", "a-", "9:", "*", "_a", ":a", ". ", "- ", "@", "👍", "tomorrow ", "\0", "\uD83D"])(
  "the longest message, made of %j, is prose",
  (piece) => {
    expect(parse(`yes ${piece.repeat(LIMITS.textCharacters / piece.length - 3)} x`)).toEqual({
      type: "prose",
    });
  },
);
