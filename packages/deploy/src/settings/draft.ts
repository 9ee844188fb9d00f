import { type DeploySettings, readDeploySettings } from "@agent-os/local/folder";
import { Incomplete } from "../problem.ts";
import { defaults, impliedBy } from "./defaults.ts";
import { saveSettings } from "./file.ts";
import { faultIn, type SettingName } from "./questions.ts";

/** The settings of a deploy under way. Each is saved as it is learned, so an interrupted deploy asks nothing twice. */
export class Draft {
  /** One object throughout, so a plan sees what is learned after it was made. */
  readonly settings: DeploySettings;
  readonly #dir: string;
  readonly #isDryRun: boolean;

  constructor(dir: string, isDryRun: boolean) {
    this.#dir = dir;
    this.#isDryRun = isDryRun;
    this.settings = readDeploySettings(dir);
  }

  async set(values: DeploySettings): Promise<void> {
    const given = { ...this.settings, ...values };
    for (const [name, value] of Object.entries(given)) {
      const fault = value && faultIn(name as SettingName, value);
      if (fault)
        throw new Incomplete(fault, name in values ? "Give it again." : "Correct it in .deploy.vars.");
    }
    const unset = Object.entries(defaults()).filter(([name]) => !(name in given));
    const changes = { ...Object.fromEntries(unset), ...impliedBy(given), ...values };
    if (this.#isDryRun) return void Object.assign(this.settings, changes);
    await saveSettings(this.#dir, changes);
    Object.assign(this.settings, readDeploySettings(this.#dir));
  }

  /** Leaves a line to fill in for each. */
  async leaveBlank(names: SettingName[]): Promise<void> {
    if (!this.#isDryRun) await saveSettings(this.#dir, Object.fromEntries(names.map((name) => [name, ""])));
  }
}
