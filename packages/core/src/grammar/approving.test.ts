import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { answer, order, parse, phrases, teamOf } from "./parse.fixture.ts";

const YESES =
  phrases(`yes | Yes. | YES!!! | y | yep | yeah | ok | Okay | sure | lgtm | looks good to me | go ahead
  ship it | do it | please do it | let’s do it | let's go | yes please | ok, thanks | nice, ship it | yes, thanks Kai
  *yes* | _yes_ | \`yes\` | *yes*, please | 👍 | 👍🏽 | 👍👍 | ✅ | ✔️ | +1 | :+1: | :+1::skin-tone-3: | yes:thumbsup:
  :white_check_mark: | yes 🚀 | @router yes | @Router: yes`);

describe("approving", () => {
  test.each([...YESES, "\uFEFFyes\r\n", "yes\u00A0please", "yes\nthanks"])("%j approves", (text) => {
    expect(parse(text)).toEqual(answer({ type: "approve" }));
  });

  test.each(phrases("approve | Approved. | approve it | I approve | yes, approve this"))(
    "%j is explicit",
    (text) => {
      expect(parse(text)).toEqual(order({ type: "approve" }));
    },
  );

  test.each(
    phrases(`yes but not until the price is fixed | don't approve | don’t approve | do not ship it | not approved
      not yet approved | no problem | no worries | no-brainer | absolutely not | yes? | ok?! | approve? | yes if...
      yes... | ok… | yes* | yes and | yeah no | no yeah | yeah right | yes/no | ~yes~ | > yes | “yes” | "approved"
      \`\`\`yes\`\`\` | !yes | y̶e̶s̶ | yes 👎 | yes :-1: | yes 🙄 | yes :eyes: | 👍 🤔 | yes :( | yes :/ | yes -_- | yes -1
      ok wait | ok stop | yes, cancel | yes, done | yes for now | yes until monday | yes by friday | yes for 2 hours
      yes, not now | yes, later | yes, not until monday | yes, defer until monday | yes in a minute | ok, tomorrow
      yes 10/10 | yes 24/7 | yes, T-12 | approve Kai | ok, Steph | yes, Zed | approve all | did you approve | go, ahead
      yesterday's yes | eyes | please | approve and retry`),
  )("%j is prose", (text) => {
    expect(parse(text)).toEqual({ type: "prose" });
  });

  test.each(
    phrases(
      "thanks | Thank you! | nice | great work | perfect | love it | 🙏 | :pray::skin-tone-2: | 🎉 | thanks, Kai",
    ),
  )("%j is only thanks", (text) => {
    expect(parse(text)).toEqual({ type: "thanks" });
  });

  test("a condition is seen however far from the yes it is", () => {
    expect(parse(`${"yes ".repeat(9_000)}unless it costs more`)).toEqual({ type: "prose" });
    expect(parse(`yes${" ".repeat(39_000)}unless it costs more`)).toEqual({ type: "prose" });
  });

  test("an agent whose name is also a word is never taken for that word", () => {
    const agents = teamOf({ ty: "Ty", friday: "Friday" });
    expect(parse("Ty, do it", { agents })).toMatchObject({
      commands: [{ type: "approve" }, { agent: "ty" }],
    });
    expect(parse("yes, Friday", { agents })).toEqual({ type: "prose" });
    expect(parse("route to Friday", { agents })).toEqual(order({ type: "route", agent: "friday" }));
  });
});

describe("an approval with anything else in it", () => {
  const approval = fc.constantFrom(
    ...YESES.filter((text) => !text.startsWith("@")),
    ...phrases(
      "approve | approve T-4 | yes, route to Kai, p1 | yes, Kai | give it to kai | yes tomorrow 9am",
    ),
  );
  const doubt = fc.constantFrom(
    ...phrases(`no | nope | not | never | don't | don’t | do not | not yet | not now | later | wait | hold on | stop
      cancel | reject | if | if it is cheap | unless | but | only | once it passes | when ready | until | maybe
      I guess | ? | ... | ~ | 👎 | :-1: | ❌ | 🙄 | 🤔 | :thinking_face:`),
  );
  const unknownWord = fc.stringMatching(/^[a-z]{0,5}[qxz][qjz][a-z]{0,3}$/);
  const joint = fc.constantFrom(" ", ", ", ". ", "\n", " - ", ": ", " and ");

  test("never approves or routes, wherever the addition stands", async () => {
    const addition = fc.oneof(doubt, unknownWord);
    const property = fc.property(approval, addition, joint, fc.nat(), (base, added, between, place) => {
      const words = base.split(" ");
      const at = place % (words.length + 1);
      const text = [words.slice(0, at).join(" "), added, words.slice(at).join(" ")]
        .filter(Boolean)
        .join(between);
      const intent = parse(text);
      const types = intent.type === "move" ? intent.commands.map(({ type }) => type) : [];
      expect(types, text).not.toContain("approve");
      expect(types, text).not.toContain("route");
    });
    await fc.assert(property, { seed: 1, numRuns: 5_000 });
  });

  test("is not a rejection either when it follows a no", async () => {
    const property = fc.property(fc.constantFrom("no", "nope", "👎"), joint, approval, (no, between, yes) => {
      expect(parse(no + between + yes)).toEqual({ type: "prose" });
    });
    await fc.assert(property, { seed: 2, numRuns: 2_000 });
  });
});
