import { errorMessage } from "@agent-os/core";
import { type ObjectNode, parse, type ValueNode } from "@humanwhocodes/momoa";
import { type Findings, quoted } from "../problem.ts";

export type Fields = Map<string, ValueNode>;

/** Comments and trailing commas are let through, since people edit this by hand. */
export function parseJson(text: string, findings: Findings): ValueNode | null {
  try {
    return parse(text, { mode: "jsonc", allowTrailingCommas: true }).body;
  } catch (error) {
    const { line = 1 } = error as { line?: number };
    const cause = errorMessage(error).replace(/\.? \(\d+:\d+\)$/, "");
    findings.error(
      line,
      `This is not JSON: ${cause}. Look for a missing comma or bracket, or a curly quote.`,
    );
    return null;
  }
}

/** `keyResults`, `key_results` and `Key Results` are one word. */
export function wordOf(text: string): string {
  return text.toLowerCase().replace(/[\s_\p{Pd}]/gu, "");
}

/** An object's fields by the names in `known`, which maps each spelling to one. A null is as good as left out. */
export function fieldsOf(object: ObjectNode, known: ReadonlyMap<string, string>, findings: Findings): Fields {
  const fields: Fields = new Map();
  for (const { name, value, loc } of object.members) {
    const written = name.type === "String" ? name.value : name.name;
    const field = known.get(wordOf(written));
    if (!field)
      findings.warn(loc.start.line, `${quoted(written)} is not read. Check its spelling, or remove it.`);
    else if (fields.has(field)) findings.error(loc.start.line, `${quoted(field)} is given twice. Keep one.`);
    else if (value.type !== "Null") fields.set(field, value);
  }
  return fields;
}

export function lineOf({ loc }: ValueNode): number {
  return loc.start.line;
}
