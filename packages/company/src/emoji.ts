import table from "emoji-datasource/emoji.json" with { type: "json" };

// This is the table that Slack uses. Others call 🤖 `robot`, which Slack does not know.
const EMOJI = table.map(({ unified, short_name, short_names }) => ({
  emoji: String.fromCodePoint(...unified.split("-").map((hex) => Number.parseInt(hex, 16))),
  short_name,
  short_names,
}));
const NAMES = new Map(EMOJI.map(({ emoji, short_name }) => [bare(emoji), short_name]));
const BY_NAME = new Map(EMOJI.flatMap(({ emoji, short_names }) => short_names.map((name) => [name, emoji])));

/** Slack's name for an emoji, whatever its skin tone. */
export function nameOfEmoji(emoji: string): string | undefined {
  return NAMES.get(bare(emoji));
}

export function emojiNamed(name: string): string | undefined {
  return BY_NAME.get(name);
}

function bare(emoji: string): string {
  return emoji.replace(/(?<=.)\p{Emoji_Modifier}|\uFE0F/gu, "");
}
