import { InvalidRequest } from "./api-error.ts";
import { type Block, blocksOf } from "./request.ts";

const MAX_IMAGE_BASE64 = 5 * 1024 * 1024;
const MAX_PDF_PAGES = 600;
const IMAGE_TOKENS = 1_600;
const PAGE_TOKENS = 2_300;
/** How each type begins, in base64. */
const IMAGE_STARTS = new Map<unknown, string>([
  ["image/png", "iVBORw0KGg"],
  ["image/jpeg", "/9j/"],
  ["image/gif", "R0lGOD"],
  ["image/webp", "UklGR"],
]);

/** A typical price for a block's images and PDFs. Throws for one that the real API would refuse. */
export function mediaTokens(block: Block): number {
  if (block.type === "tool_result") {
    return blocksOf(block.content).reduce((total, inner) => total + mediaTokens(inner), 0);
  }
  if ((block.type !== "image" && block.type !== "document") || block.source.type !== "base64") return 0;
  const data = String(block.source.data);
  if (block.type === "document") return pagesOf(Buffer.from(data, "base64").toString("latin1")) * PAGE_TOKENS;
  if (data.length > MAX_IMAGE_BASE64) throw new InvalidRequest("image exceeds 5 MB maximum");
  const start = IMAGE_STARTS.get(block.source.media_type);
  if (!start || !data.startsWith(start))
    throw new InvalidRequest("Image does not match the provided media type");
  return IMAGE_TOKENS;
}

/** Pages that are listed in a compressed stream are not seen, and count as one. */
function pagesOf(pdf: string): number {
  if (!pdf.includes("%PDF-") || !pdf.includes("%%EOF"))
    throw new InvalidRequest("The PDF specified was not valid.");
  if (pdf.includes("/Encrypt")) throw new InvalidRequest("The PDF specified is password protected.");
  const pages = pdf.match(/\/Type\s*\/Page\b/g)?.length ?? 1;
  if (pages > MAX_PDF_PAGES)
    throw new InvalidRequest(`A maximum of ${MAX_PDF_PAGES} PDF pages may be provided.`);
  return pages;
}
