import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { git, type Stack } from "@agent-os/local";

// A short life for a new company, lived through Slack and the API, that ends in the middle of everything.

export const SPEC = "# Pricing\n\nOne plan, café prices ☕\n";
export const MEMORY = "The lighthouse keeper's name is Ottoline.";

const SENDS_FREELY =
  "---\nrules:\n  - class: email.send\n    level: auto\n    recipients: auto.test\n---\n# Mail goes out\n";

type Script = NonNullable<Parameters<NonNullable<Stack["model"]>["script"]>[0]>;
type Reply = ReturnType<Script>;

export function emailTo(address: string): Reply {
  const input = { to: [address], subject: "News", text: "Hello", why: "They asked for it" };
  return { tools: [{ name: "send_email", input }] };
}

/**
 * Leaves T-1 done with a file, T-2 proposed, T-3 waiting for a yes, and T-4 with an email that is approved
 * and waits only because Kai is paused. Returns a token that it issued.
 */
export async function makeBusy(stack: Stack, dir: string): Promise<string> {
  const { slack, model, owner } = stack;
  if (!slack || !model) throw new Error("The company needs the office and the scripted model.");

  async function api(path: string, body: object): Promise<{ token: string }> {
    const headers = { authorization: `Bearer ${stack.token}`, "content-type": "application/json" };
    const response = await fetch(`${stack.url}/api/${path}`, {
      method: "POST",
      headers,
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path} answered ${await response.text()}`);
    await settle();
    return (await response.json()) as { token: string };
  }
  async function settle(): Promise<void> {
    for (let tries = 0; (await owner.pool.query("select from agent_os.ready_jobs")).rowCount; tries++) {
      if (tries === 1_000) throw new Error("The company's jobs did not finish.");
      await sleep(60);
    }
  }
  function nextRun(first: Reply): void {
    const replies = [first];
    const finish = { tools: [{ name: "finish", input: { result: "That is my part." } }] };
    model?.script((request) => (request.tools ? (replies.shift() ?? finish) : undefined));
  }
  async function say(text: string): Promise<void> {
    await slack?.say({ channel: "engineering", text });
    await settle();
  }

  const org = await readFile(join(dir, "ORG.md"), "utf8");
  await writeFile(
    join(dir, "ORG.md"),
    org.replace(/- \*\*Avatar:\*\* :\w+:/g, "$&\n- **Extra tools:** send_email"),
  );
  await writeFile(join(dir, "decisions/0004-mail-goes-out.md"), SENDS_FREELY);
  await git(dir, ["add", "."]);
  const author = ["-c", "user.name=Founder", "-c", "user.email=founder@localhost"];
  await git(dir, [...author, "commit", "--no-gpg-sign", "--message=Let agents send mail"]);
  await stack.tick();
  await settle();

  nextRun({ tools: [{ name: "deliver", input: { name: "pricing.md", text: SPEC } }] });
  await say("Kai: write the spec for a pricing page");
  await api("tasks", {
    title: "Add a\tdark mode",
    body: 'With "quotes", \\N and\nlines',
    assignee: "bob",
    status: "proposed",
  });
  nextRun(emailTo("asked@customer.test"));
  await say("Bob: tell the customer");
  nextRun(emailTo("approved@customer.test"));
  await say("Kai: tell the other customer");
  await say("pause kai");
  await api("commands", { text: "approve", task: "T-4" });

  await api("memories", { memories: [{ text: MEMORY }] });
  await say("decide: Every page works without JavaScript");
  await say("every weekday at 9, Steph: review the backlog");
  await say("yes");
  await say("every Friday at 4pm, Steph: plan next week");
  const { token } = await api("tokens", { name: "support-form", scopes: ["read"] });
  model.script(null);
  return token;
}
