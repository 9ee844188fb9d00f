import type { DeploySettings, SettingsWith } from "@agent-os/local/folder";
import type { SettingName } from "../settings/questions.ts";

export interface Context<Name extends SettingName> {
  dir: string;
  settings: SettingsWith<Name>;
  /** The user means to take over Workers that use another database. */
  replace: boolean;
  progress(detail: string): void;
}

export interface Plan {
  summary: string;
  /** What the user should know, and need not act on first. */
  warnings?: string[];
  /** Settings that were found out, for later steps and later runs. */
  learned?: DeploySettings;
  /** Absent when there is nothing to do. It may be repeated or cut short. It may return more warnings. */
  apply?: () => Promise<string[] | undefined>;
}

/** Every step is planned before any is applied, so a wrong credential stops a deploy that has changed nothing. */
export interface Step<Name extends SettingName = SettingName> {
  name: string;
  needs: readonly Name[];
  /** What to do before the step's questions can be answered. */
  guide?(settings: DeploySettings): string;
  /** Only reads. */
  plan(context: Context<Name>): Promise<Plan>;
}

export function defineStep<const Name extends SettingName>(step: Step<Name>): Step {
  return step;
}
