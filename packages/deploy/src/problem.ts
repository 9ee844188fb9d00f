/** Something wrong, and what to do about it. */
export class Problem extends Error {
  readonly finding: string;
  readonly fix: string;

  constructor(finding: string, fix: string) {
    super(finding.includes("\n") ? `${finding}\n\n${fix}` : `${finding} ${fix}`);
    this.finding = finding;
    this.fix = fix;
  }
}

/** A service that could not be reached at all. */
export class Unreachable extends Problem {
  constructor(service: string, fix = "Check your connection, and try again.") {
    super(`${service} is not answering.`, fix);
  }
}

/** Settings that only the user can supply. */
export class Incomplete extends Problem {}

export const DEPLOY_AGAIN = "Run `agent-os deploy`.";
export const TIMEOUT_MS = 30_000;
