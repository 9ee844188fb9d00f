import type { HealthPage, Line, Span } from "@agent-os/core";
import type { KnownBlock, WebClient } from "@slack/web-api";
import { rethrowAsSetback } from "./client.ts";
import { escapeAll } from "./render.ts";

const SECTION_CHARACTERS = 3_000;
/** Only the list of agents comes near this. It keeps a view within Slack's 100 blocks and 250 kB. */
const BLOCKS_PER_SECTION = 12;
const NOT_FOR_YOU = "This page is only for the person who runs this company.";
/** The Home tab takes only mrkdwn, which has no escape for its markers. */
const LOOKALIKES: Record<string, string> = { "*": "∗", "`": "ˋ", "~": "∼", _: "＿" };
const MARKERS = /[*`~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;

/** Without a page, the user is shown nothing of the company, in place of whatever they saw before. */
export async function publishHome(client: WebClient, user: string, page: HealthPage | null): Promise<void> {
  const blocks = page ? renderHome(page) : [section(NOT_FOR_YOU)];
  await client.views.publish({ user_id: user, view: { type: "home", blocks } }).catch(rethrowAsSetback);
}

export function renderHome({ title, note, sections }: HealthPage): KnownBlock[] {
  return [
    { type: "header", text: { type: "plain_text", text: title } },
    { type: "context", elements: [{ type: "plain_text", text: note }] },
    ...sections.flatMap(({ title: heading, lines }): KnownBlock[] => {
      const texts = pack([[{ text: heading, style: "bold" }], ...lines]);
      if (texts.length > BLOCKS_PER_SECTION)
        texts.splice(BLOCKS_PER_SECTION, texts.length, "`agent-os status` lists the rest.");
      return [{ type: "divider" }, ...texts.map(section)];
    }),
  ];
}

function pack(lines: Line[]): string[] {
  const texts: string[] = [];
  for (const line of lines) {
    const text = line.map(toMrkdwn).join("");
    const last = texts.at(-1);
    // An entry of several lines gets a block, and so the space around it, to itself.
    const isApart = text.includes("\n") && lines.length > 2 && line !== lines[1];
    if (last === undefined || isApart || last.length + text.length >= SECTION_CHARACTERS) texts.push(text);
    else texts[texts.length - 1] = `${last}\n${text}`;
  }
  return texts;
}

function toMrkdwn({ text, style, url }: Span): string {
  const safe = escapeAll(text).replace(MARKERS, (marker) => LOOKALIKES[marker] ?? marker);
  if (url) return `<${url}|${safe}>`;
  const marker = style && safe ? { bold: "*", code: "`" }[style] : "";
  return marker + safe + marker;
}

function section(text: string): KnownBlock {
  return { type: "section", text: { type: "mrkdwn", text, verbatim: true } };
}
