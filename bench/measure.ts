export function percentile(samples: number[], share: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.min(Math.floor(sorted.length * share), sorted.length - 1)] ?? Number.NaN;
}

/** Milliseconds on a clock that every process on the machine shares. */
export function now(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}

export async function timed(action: () => Promise<unknown>): Promise<number> {
  const startedAt = now();
  await action();
  return now() - startedAt;
}

/** Works through `items` with that many clients, each waiting for its answer before its next request. */
export async function withClients<Item>(
  clients: number,
  items: Item[],
  send: (item: Item) => Promise<unknown>,
): Promise<void> {
  const line = items.values();
  const client = async (): Promise<void> => {
    for (const item of line) await send(item);
  };
  await Promise.all(Array.from({ length: clients }, client));
}

export async function perSecond(amount: number, action: () => Promise<unknown>): Promise<number> {
  return (amount / (await timed(action))) * 1000;
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

export async function medianMs(repeats: number, action: () => Promise<unknown>): Promise<number> {
  const samples: number[] = [];
  for (const _ of range(repeats)) samples.push(await timed(action));
  return percentile(samples, 0.5);
}
