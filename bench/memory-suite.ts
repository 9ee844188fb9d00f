import { startPostgresServer } from "../scripts/servers.ts";
import { timeContext } from "./context.ts";
import { measureLocomo } from "./locomo.ts";
import { startProduct } from "./product.ts";
import { measurePrompts } from "./prompt-size.ts";
import { seedHistory, timeRecall } from "./recall-scale.ts";
import { printTable, verdict } from "./table.ts";

export async function promptSuite(): Promise<void> {
  const { largest, leastCacheable } = await measurePrompts();
  printTable(
    ["A starter agent's trivial turn", "Worst of the four", "Target"],
    [
      ["Characters sent, tools included", largest, verdict(largest, { atMost: 12_000 })],
      ["Cacheable share of a second run's input", leastCacheable, verdict(leastCacheable, { atLeast: 0.8 })],
    ],
  );
}

export async function scaleSuite(): Promise<void> {
  await using server = await startPostgresServer();
  await using product = await startProduct(server.url, { tickEveryMs: null });
  const sizes = [];
  for (const added of [0.1, 0.9]) {
    await seedHistory(product.stack.owner.pool, added);
    // Otherwise the first timings would share the disk with the seed's writes.
    await product.stack.owner.pool.query("checkpoint");
    sizes.push({ recall: (await timeRecall(product)).p95, context: (await timeContext(product)).p95 });
  }
  const [tenth, full] = sizes;
  const row = (name: string, figure: "recall" | "context", atMost: number): (string | number)[] => {
    const [small = 0, large = 0] = [tenth?.[figure], full?.[figure]];
    return [
      name,
      small,
      large,
      verdict(large, { atMost }),
      large / small,
      verdict(large / small, { atMost: 2 }, "×"),
    ];
  };
  printTable(
    ["p95 (ms)", "A tenth", "Full size", "Target", "Growth", "Target"],
    [row("Context assembly", "context", 50), row("Recall", "recall", 100)],
  );
}

export async function locomoSuite(path: string): Promise<void> {
  await using server = await startPostgresServer();
  await using product = await startProduct(server.url, { tickEveryMs: null });
  const scores = await measureLocomo(product, path);
  printTable(
    ["Recall@10", "Questions", "Agent OS", "Plain BM25", "Target"],
    scores.map(({ conversation, questions, ours, plainBm25 }) => [
      conversation,
      questions,
      ours,
      plainBm25,
      conversation === "all" ? verdict(ours, { atLeast: 0.75 }) : "",
    ]),
  );
}
