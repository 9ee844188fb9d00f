import { writeSetup } from "@agent-os/company";
import { literal, section, type WorkOf } from "@agent-os/core";
import { postForJob } from "@agent-os/plane";
import type { Job } from "@agent-os/runtime";
import { commitOnce } from "./commit.ts";
import type { GitHub } from "./github.ts";
import { syncCompany } from "./sync.ts";
import { savedText } from "./tree.ts";
import { waitingVisibly } from "./waiting.ts";

/** Commits the first conversation's answers, and says what is now in force. */
export async function commitSetup(job: Job, github: GitHub, work: WorkOf<"setup">): Promise<void> {
  const { key, actor, answers, replyTo: to } = work;
  await waitingVisibly(job, to, async () => {
    await commitOnce(github, { key, actor, askedAt: job.lease.createdAt }, async (tree) => ({
      subject: "Set up the company",
      files: await writeSetup(answers, (path) => savedText(github, tree, path)),
    }));
    await syncCompany(job, github);
  });
  const saved = [
    answers.product && "What you make, in `knowledge/business.md`",
    answers.voice && "Your voice, in `BRAND.md`",
    answers.goals && "Your goals, in `knowledge/goals.md`",
    answers.timeZone && `Time zone: ${literal(answers.timeZone)}`,
    answers.budget && `Budget: ${answers.budget} a day`,
  ].flatMap((line) => line || []);
  const next =
    "`decisions` lists what binds them, and `revoke` drops any that is not yours. `help` has the rest.";
  const markdown = `${section("✅ **Committed.** Agents have it from their next run.", saved)}\n\n${next}`;
  await postForJob(job, { to, markdown, finishes: true });
}
