import { createHash } from "node:crypto";

/** A seeded stream of choices. Each part of a run has its own, so that one part's timing cannot shift another's. */
export class Random {
  readonly #name: string;
  #draws = 0;

  constructor(seed: number, stream: string) {
    this.#name = `${seed}:${stream}`;
  }

  /** From 0 up to, but not including, 1. */
  next(): number {
    return (
      createHash("sha256")
        .update(`${this.#name}:${this.#draws++}`)
        .digest()
        .readUInt32BE() /
      2 ** 32
    );
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  between(least: number, most: number): number {
    return least + Math.floor(this.next() * (most - least + 1));
  }

  pick<Item>(items: readonly [Item, ...Item[]]): Item;
  pick<Item>(items: readonly Item[]): Item | undefined;
  pick<Item>(items: readonly Item[]): Item | undefined {
    return items[this.between(0, items.length - 1)];
  }

  /** The entries in a random order, in which the heavier tend to come first. */
  shuffled<Item>(items: readonly Item[], weightOf: (item: Item) => number = () => 1): Item[] {
    return items
      .map((item) => ({ item, rank: this.next() ** (1 / weightOf(item)) }))
      .sort((a, b) => b.rank - a.rank)
      .map(({ item }) => item);
  }
}
