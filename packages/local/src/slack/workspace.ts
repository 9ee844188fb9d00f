import { EventEmitter } from "node:events";
import type { HomeView } from "./blocks.ts";
import { Channel } from "./channel.ts";
import { CHANNEL_NAMES, type ChannelName } from "./directory.ts";
import { Files } from "./files.ts";
import { type Change, type Journal, openJournal } from "./journal.ts";
import { type StoredMessage, TEXT_CHARACTERS } from "./stored-message.ts";

/** Everything that Slack would remember. */
export class Workspace extends EventEmitter<{ change: [Change]; home: [] }> {
  readonly team: string;
  readonly channels = Object.fromEntries(
    CHANNEL_NAMES.map((name) => [name, new Channel(name !== "humans-only")]),
  ) as Record<ChannelName, Channel>;
  /** Each user's Home tab. The app publishes it whenever it is opened, so it is not kept between starts. */
  readonly homes = new Map<string, HomeView & { hash: string }>();
  readonly files: Files;
  readonly #journal: Journal | undefined;
  #microseconds = 0;

  constructor(team: string, stateFile: string | undefined) {
    super();
    this.team = team;
    this.files = new Files(stateFile);
    this.#journal = stateFile ? openJournal(stateFile) : undefined;
    for (const change of this.#journal?.past.splice(0) ?? []) this.#apply(change);
  }

  /** The time now as Slack writes it, and never the same twice. */
  nextTimestamp(): string {
    this.#microseconds = Math.max(this.#microseconds + 1, Date.now() * 1000);
    return String(this.#microseconds).replace(/\d{6}$/, ".$&");
  }

  /** As in Slack, a reply to a reply joins its thread, and a reply to nothing lands in the channel. */
  post(channel: ChannelName, draft: Omit<StoredMessage, "ts">): StoredMessage {
    const thread_ts = this.channels[channel].rootOf(draft.thread_ts ?? "")?.ts;
    const text = draft.text.slice(0, TEXT_CHARACTERS);
    const message = { ...draft, text, thread_ts, ts: this.nextTimestamp() };
    this.record({ channel, put: message });
    return message;
  }

  record(change: Change): void {
    this.#journal?.append(change);
    this.#apply(change);
    this.emit("change", change);
  }

  close(): void {
    this.#journal?.close();
    this.files.close();
  }

  #apply(change: Change): void {
    const channel = this.channels[change.channel];
    if ("isMember" in change) channel.isMember = change.isMember;
    else if ("remove" in change) channel.remove(change.remove);
    else {
      channel.put(change.put);
      this.#microseconds = Math.max(this.#microseconds, Number(change.put.ts.replace(".", "")));
    }
  }
}
