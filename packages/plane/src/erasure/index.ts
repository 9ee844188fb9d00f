export { erase } from "./erase.ts";
export { type Preview as ErasurePreview, previewErasure } from "./preview.ts";
export { type Subject as ErasureSubject, taskSubject, wordsSubject } from "./subject.ts";
