/** Says yes to an agent's commit. The broadcaster cannot wake the runner, so the agent hears of it at a tick. */
export async function approveCommit(company, task) {
  await company.command("yes", task);
  await company.untilStatus(task, "queued");
  await company.tick();
  await company.settle();
}
