import type { SettingsWith } from "@agent-os/local/folder";
import type { SettingName } from "../settings/questions.ts";

/** What a check found, when nothing is broken. With a fix, it is a warning. */
export type Finding = string | { finding: string; fix: string };

export interface Check<Name extends SettingName = SettingName> {
  /** Scripts depend on it. */
  id: string;
  needs: readonly Name[];
  /** For a service that the company may do without. */
  isOptional?: boolean;
  /** Changes nothing. It throws a Problem to fail. */
  run(settings: SettingsWith<Name>, dir: string): Promise<Finding>;
}

export function defineCheck<const Name extends SettingName>(check: Check<Name>): Check {
  return check;
}
