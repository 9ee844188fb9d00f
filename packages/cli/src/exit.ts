/** Users' scripts depend on these. docs/running.md and `--help` list them. */
export const EXIT_CODES = { failed: 1, usage: 2, refused: 3, unreachable: 4 } as const;
export type FailureKind = keyof typeof EXIT_CODES;

/** An error that chooses its exit code. Any other error is "failed". */
export class Failure extends Error {
  readonly kind: FailureKind;

  constructor(kind: FailureKind, message: string) {
    super(message);
    this.kind = kind;
  }
}
