/** Text has no control characters but spacing, while most other formats have some near the start. */
const CONTROL = /[^\P{Cc}\s\x7f-\x9f]/u;
/** Terminal colours in a log, and the mark that ends a DOS file. */
const HARMLESS = ["\x1b", "\x1a"];

/** A file's text however it was saved, or null if it is not text. */
export function decodeText(bytes: Uint8Array): string | null {
  const text = HARMLESS.reduce((kept, mark) => kept.replaceAll(mark, ""), decode(bytes));
  return CONTROL.test(text) ? null : text.replace(/\r\n?/g, "\n");
}

function decode(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if (first === 0xff && second === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (first === 0xfe && second === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: false }).decode(bytes);
  } catch {
    // What Excel writes as "CSV" on Western systems.
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

const PAGE_CHARACTERS = 20_000;

export function pagesIn(text: string): number {
  return Math.max(1, Math.ceil(text.length / PAGE_CHARACTERS));
}

export function pageOf(text: string, page: number): string {
  return text.slice((page - 1) * PAGE_CHARACTERS, page * PAGE_CHARACTERS).toWellFormed();
}
