import { storable } from "@agent-os/core";
import { isMap, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { normalised } from "../files.ts";
import { type Field, keyOf } from "./field.ts";

const MAX_CHARACTERS = 16_000;

export interface FrontMatter {
  /** Top-level entries only. */
  fields: Field[];
  /** Set when the YAML is invalid. `fields` is then empty. */
  fault: { line: number; message: string } | null;
}

export interface Parts {
  /** Each part is blank where the other was, so that line numbers are the file's. */
  yaml: string;
  markdown: string;
}

/** `text` has LF line ends. */
export function splitFrontMatter(text: string): Parts {
  const lines = text.split("\n");
  const open = lines.findIndex((line) => line.trim() !== "");
  const close = lines.findIndex((line, index) => index > open && /^(?:---|\.\.\.)\s*$/.test(line));
  if (lines[open]?.trim() !== "---" || close < 0) return { yaml: "", markdown: text };
  return {
    yaml: "\n".repeat(open + 1) + lines.slice(open + 1, close).join("\n"),
    markdown: "\n".repeat(close + 1) + lines.slice(close + 1).join("\n"),
  };
}

export function withoutFrontMatter(text: string): string {
  return splitFrontMatter(normalised(text)).markdown.trim();
}

export function readFrontMatter(yaml: string): FrontMatter {
  const invalid = (line: number, message: string): FrontMatter => ({ fields: [], fault: { line, message } });
  if (yaml.replace(/^\n+/, "").length > MAX_CHARACTERS) {
    return invalid(1, `The front matter is over ${MAX_CHARACTERS} characters. Move the rest below it.`);
  }
  const lineCounter = new LineCounter();
  // The failsafe schema keeps every value as typed, where others turn `no` and `20270102` into other things.
  const { contents, errors } = parseDocument(yaml, { schema: "failsafe", lineCounter, prettyErrors: false });
  const lineOf = (offset: number): number => lineCounter.linePos(offset).line;
  const [error] = errors;
  if (error) {
    const advice = "Write each line as key: value, with quotes round a value that has a colon.";
    return invalid(lineOf(error.pos[0]), `The front matter is not valid YAML (${error.message}). ${advice}`);
  }
  if (contents === null) return { fields: [], fault: null };
  if (!isMap(contents)) {
    const message = "The front matter is not a set of fields. Write each line as key: value, with the space.";
    return invalid(lineOf(contents.range[0]), message);
  }
  const fields = contents.items.map(({ key, value }): Field => {
    const label = textOf(key);
    return { key: keyOf(label), label, value: textOf(value), line: lineOf(key?.range[0] ?? 0) };
  });
  return { fields, fault: null };
}

/** An escape such as `\0` can spell what the file itself may not hold. */
function textOf(node: unknown): string {
  if (isSeq(node)) return node.items.map(textOf).join(", ");
  return isScalar(node) ? storable(String(node.value ?? "")).trim() : "";
}
