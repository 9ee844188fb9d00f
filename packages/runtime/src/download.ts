/** What the broadcaster answers when the runner asks for a file in chat. An error would lose its class on the way. */
export type Download =
  { bytes: Uint8Array } | { refusal: string } | { outage: string; retryAfterMs: number | undefined };
