import {
  briefForAgents,
  describeBrief,
  describeCheckUp,
  describeDigest,
  describeEvening,
  factsOf,
  type Leftovers,
  notice,
  type Post,
  periodAfter,
  type ReportName,
} from "@agent-os/core";
import {
  type Database,
  fileReport,
  type Lease,
  readConcerns,
  readFigures,
  readReportState,
} from "@agent-os/plane";
import type { Model } from "../model.ts";
import { remarksOn } from "./remarks.ts";

/** Makes a scheduled report and posts it in #ops, unless it has nothing to say. It needs no model. */
export async function makeReport(
  { database, lease }: { database: Database; lease: Lease },
  name: ReportName,
  model: Model | null,
): Promise<void> {
  const state = await readReportState(database.session, name);
  const period = periodAfter(name, state.previous, state.now);
  const file = (leftovers: Leftovers, post: Post | null, gist?: string): Promise<void> => {
    const bookmark = { since: period.since, until: period.until, ...leftovers };
    return fileReport(database, lease, { name, bookmark, post, gist });
  };

  if (name === "check-up") {
    const concerns = await readConcerns(database.session, period, state.previous);
    const markdown = describeCheckUp(concerns, state);
    return file(concerns.leftovers, markdown ? pinging(markdown) : null);
  }
  const figures = await readFigures(database.session, period, state.previous);
  const { isEventful, leftovers } = figures;
  const remarks =
    model && isEventful
      ? await remarksOn({ database, lease, model }, state, factsOf(name, figures, state))
      : "";
  if (name === "digest") return file(leftovers, pinging(describeDigest(figures, period, state, remarks)));
  if (!isEventful) return file(leftovers, null);
  if (name === "evening") return file(leftovers, notice(describeEvening(figures, state, remarks)));
  return file(leftovers, notice(describeBrief(figures, state, remarks)), briefForAgents(figures, state));
}

function pinging(markdown: string): Post {
  return { ...notice(markdown), ping: "wanted" };
}
