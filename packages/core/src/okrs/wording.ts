import { type Colleague, nameOf } from "../agent.ts";
import { bar } from "../reports/chart.ts";
import { linkTo, type Setting, type TaskMention } from "../reports/mention.ts";
import { formatDuration, literal, paragraphs, section, shorten } from "../text.ts";
import { type Okr, type OkrStanding, type OkrStatus, progressOf, worstFirst } from "./okr.ts";

const LIGHTS: Record<OkrStatus, string> = { "on-track": "🟢", "at-risk": "🟡", behind: "🔴" };
const FIGURE = new Intl.NumberFormat("en", { maximumSignificantDigits: 15 });
const OKRS_IN_A_REPORT = 5;

/** Such as "3 of 12, at risk". Plain text. */
export function describeProgress({ start, current, target, unit, status }: Okr): string {
  const figure = (value: number): string =>
    /^\p{Sc}$/u.test(unit) ? unit + FIGURE.format(value) : FIGURE.format(value) + (unit === "%" ? unit : "");
  const noun = /^(?:\p{Sc}|%|)$/u.test(unit) ? "" : ` ${unit}`;
  const joint = target > start ? " of " : ", down to ";
  return `${figure(current)}${joint}${figure(target)}${noun}, ${status.replace("-", " ")}`;
}

export function ownerOf({ owner }: Okr, agents: readonly Colleague[]): string {
  return owner ? literal(nameOf(agents, owner)) : "you";
}

export function okrSection(okrs: readonly Okr[], { agents }: Setting): string | false {
  const items = worstFirst(okrs).map((okr) => okrItem(okr, agents));
  return section("🎯 **OKRs**", items, OKRS_IN_A_REPORT);
}

/** The answer to `okrs`. */
export function describeOkrs(
  okrs: readonly (OkrStanding & { source: TaskMention | null })[],
  setting: Setting,
): string {
  if (okrs.length === 0)
    return "There are no OKRs. Add `okrs.json` at the top of the company repo, and commit it.";
  const groups = [...Map.groupBy(okrs, ({ objective }) => objective ?? "OKRs")].map(
    ([objective, results]) => {
      const items = results.map((okr) => {
        const source = okr.source ? `Reported in ${linkTo(okr.source, setting)}` : "From okrs.json";
        return `${okrItem(okr, setting.agents)}\n  ${source}, ${formatDuration(okr.updatedAt, setting.now)} ago`;
      });
      return section(`🎯 **${literal(objective)}**`, items, items.length);
    },
  );
  return paragraphs(...groups);
}

function okrItem(okr: Okr, agents: readonly Colleague[]): string {
  const heading = `${literal(shorten(okr.title, 60))} ·\u00A0${ownerOf(okr, agents)}`;
  return `${heading}\n  \`${bar(progressOf(okr))}\` ${LIGHTS[okr.status]} ${literal(describeProgress(okr))}`;
}
