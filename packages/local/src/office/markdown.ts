import MarkdownIt from "markdown-it";

// With no raw HTML and no images, a message can neither run anything nor make the browser fetch anything.
const markdown = new MarkdownIt({ html: false, linkify: true, breaks: true }).disable("image");
markdown.validateLink = isSafeLink;

// Markdown leaves entities alone inside code, where an escaped "<" would otherwise show as "&lt;".
markdown.core.ruler.push("unescape_code", ({ tokens }) => {
  for (const token of tokens.flatMap((parent) => [parent, ...(parent.children ?? [])])) {
    if (/^(fence|code_)/.test(token.type)) token.content = token.content.replaceAll("&lt;", "<");
  }
});

export const { escapeHtml } = markdown.utils;

export function isSafeLink(url: string): boolean {
  return /^(https?:\/\/|mailto:)/i.test(url);
}

/** Standard Markdown, as in a `markdown` block. */
export function markdownToHtml(text: string): string {
  return markdown.render(text);
}
