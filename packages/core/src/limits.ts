/** Sizes past which input is refused. docs/limits.md lists them for users. */
export const LIMITS = {
  requestBytes: 1_000_000,
  titleCharacters: 200,
  /** Slack's own ceiling for a message, so nothing typed there is ever refused. */
  textCharacters: 40_000,
  /** A card shows this much of a task's body; an agent's proposal must fit it whole. */
  cardBodyCharacters: 2_500,
  handoffLines: 30,
  proposalsPerRun: 3,
  reportsPerRun: 10,
  handoffsWithoutHuman: 6,
} as const;
