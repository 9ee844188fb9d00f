import { oneLine, shorten, storable } from "../text.ts";
import { FILE_LIMITS } from "./attachment.ts";

/** Control characters, and those that reorder text to disguise an extension. */
const UNSEEN = /[\p{Cc}\p{Bidi_Control}]/gu;
const EXTENSION = /\.[a-z0-9]{1,10}$/i;
const UNKNOWN_TYPE = "application/octet-stream";

/** A name that is safe to show and to save under, in whatever script it was written. */
export function fileName(given: string): string {
  const visible = oneLine(storable(given).normalize().replace(UNSEEN, " "));
  const name = visible.replace(/[/\\]/g, "-").replace(/^[. ]+$/, "") || "file";
  const extension = EXTENSION.exec(name)?.[0] ?? "";
  const stem = name.slice(0, name.length - extension.length);
  return shorten(stem, FILE_LIMITS.nameCharacters - extension.length) + extension;
}

export function mediaTypeOf(given: string | null | undefined): string {
  const type = given?.split(";")[0]?.trim().toLowerCase() ?? "";
  return /^[\w.+-]{1,100}\/[\w.+-]{1,100}$/.test(type) ? type : UNKNOWN_TYPE;
}

const TEXT_TYPES = new Map([
  [".csv", "text/csv"],
  [".html", "text/html"],
  [".json", "application/json"],
  [".md", "text/markdown"],
  [".svg", "image/svg+xml"],
]);
const BINARY = /^\.(pdf|png|jpe?g|gif|webp|heic|docx?|xlsx?|pptx?|od[tsp]|zip|gz|mp[34]|mov)$/;

/** Null when the name promises a format that text cannot be. */
export function textTypeOf(name: string): string | null {
  const extension = EXTENSION.exec(name)?.[0].toLowerCase() ?? "";
  return BINARY.test(extension) ? null : (TEXT_TYPES.get(extension) ?? "text/plain");
}

/** Headers under which a browser saves a file and never runs it. */
export function downloadHeaders(name: string, mediaType: string = UNKNOWN_TYPE): Record<string, string> {
  const plain = name.replace(/[^\w. -]/g, "_");
  const exact = encodeURIComponent(name).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return {
    "content-type": mediaType,
    "content-disposition": `attachment; filename="${plain}"; filename*=UTF-8''${exact}`,
    "content-security-policy": "sandbox; default-src 'none'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
  };
}
