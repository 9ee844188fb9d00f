import type { TaskCommand } from "../commands/command.ts";
import { phraseReader } from "./phrases.ts";

/** One part of a reply: "yes, route to Kai, thanks" has three. */
export interface Clause {
  kind: TaskCommand["type"] | "thanks" | "praise" | "please" | "and" | "label";
  /** Absent from words that do nothing, and when there is a `question`. */
  command?: TaskCommand;
  /** Why the command cannot be acted on as it stands. */
  question?: string;
  /** It has a verb that an answer to an agent would not have. */
  explicit?: boolean;
  /** Too loose to schedule work with: the "ok" of "ok, tomorrow" and the "later" of "yes, later". */
  loose?: boolean;
}

/** What may follow a verb to mean the task. */
export const IT = "(it|this|that|this one|this task|the task|task it|)";

function answer(command: TaskCommand): Clause {
  return { kind: command.type, command };
}

function order(command: TaskCommand): Clause {
  return { ...answer(command), explicit: true };
}

const REJECT = { type: "reject", reason: null } as const;
const SET = "(make it|make this|mark it|mark it as|mark as|set it to|set to|)";

function priority(level: number, names: string): [Clause, string] {
  const phrases = `${SET} p${level}, ${SET} (${names}) (priority|prio),
    (set|) (priority|priority:|prio) (to|) (${level}|p${level}|${names})`;
  return [order({ type: "priority", level }), phrases];
}

export const readPhrase = phraseReader<Clause>([
  [order({ type: "approve" }), `approve ${IT}, approved, i approve`],
  [
    answer({ type: "approve" }),
    `yes, y, yep, yup, yeah, yea, sure, sure thing, absolutely, definitely, of course, agreed, lgtm, sgtm,
     (looks|sounds) good (to me|), go ahead, go for it, good to go, proceed, (let's|lets|) (do|ship) it (now|),
     (let's|lets) go, please do (it|), +1, 👍, :+1:, :thumbsup:, ✅, :white_check_mark:, ✔, :heavy_check_mark:,
     ☑, :ballot_box_with_check:, :shipit:`,
  ],
  [{ ...answer({ type: "approve" }), loose: true }, "ok, okay, k, kk, alright, 👌, :ok_hand:, 🆗, :ok:"],
  [order(REJECT), `(reject|decline) ${IT}, rejected, declined, denied`],
  [answer(REJECT), "no, n, nope, nah, no-go, 👎, :-1:, :thumbsdown:, ❌, :x:, 🚫, :no_entry_sign:"],
  [order({ type: "cancel" }), `(cancel|stop|abort) ${IT} (now|), cancelled, canceled`],
  [order({ type: "done" }), `mark ${IT} (as|) (done|complete), close ${IT}`],
  [answer({ type: "done" }), "done"],
  [order({ type: "retry" }), `(retry|reopen|re-open|rerun) ${IT}`],
  [answer({ type: "retry" }), "try (it|) again, go on, carry on, keep going, continue"],
  priority(1, "top|highest|urgent"),
  priority(2, "high"),
  priority(3, "normal|medium"),
  priority(4, "low|lowest"),
  [order({ type: "priority", level: 1 }), `(make|mark) ${IT} (as|) urgent`],
  [answer({ type: "priority", level: 1 }), "urgent"],
  [
    {
      kind: "priority",
      explicit: true,
      question: "Priorities run from `p1` (urgent) to `p4` (low). Pick one.",
    },
    "p(0|5|6|7|8|9), priority (0|5|6|7|8|9)",
  ],
  [
    { kind: "thanks" },
    "(thanks|thank you) (a lot|so much|very much|all|team|everyone|), many thanks, thx, ty, cheers, 🙏, :pray:",
  ],
  [
    { kind: "praise" },
    `(nice|great|good|excellent|awesome|amazing) (work|job) (all|team|everyone|), nice (one|), great, excellent, awesome, amazing,
     perfect, brilliant, cool, well done, love it, looks great, 🎉, :tada:, 👏, :clap:, 🙌, :raised_hands:,
     ❤, :heart:, 🔥, :fire:, 🚀, :rocket:, 💯, :100:`,
  ],
  // "go ahead and make it p1" asks for the priority alone.
  [{ kind: "please" }, "please, pls, plz, go ahead and"],
  [{ kind: "and" }, "and, &"],
]);
