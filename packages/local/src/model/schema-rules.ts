import { InvalidRequest } from "./api-error.ts";

type Schema = Record<string, unknown>;

const UNSUPPORTED = [
  ...["oneOf", "not", "nullable"],
  ...["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
  ...["minLength", "maxLength", "maxItems"],
];
/** Keywords whose values are lists or maps of schemas. A property may be called "not" without harm. */
const COLLECTIONS = ["properties", "anyOf", "allOf", "prefixItems", "$defs", "definitions"];

/** Refuses a schema that structured output cannot enforce. */
export function checkSchema(root: Schema, path: string): void {
  const open = new Set<Schema>();
  const checked = new Set<Schema>();
  const refuse = (fault: string): never => {
    throw new InvalidRequest(`${path}: ${fault}`);
  };

  function visit(schema: unknown): void {
    if (!isSchema(schema) || checked.has(schema)) return;
    if (open.has(schema)) refuse("recursive schemas are not supported");
    const fault = faultIn(schema);
    if (fault) refuse(fault);
    open.add(schema);
    const { $ref, items } = schema;
    if (typeof $ref === "string")
      visit(resolve(root, $ref) ?? refuse(`$ref '${$ref}' is not in this schema`));
    visit(items);
    for (const keyword of COLLECTIONS) Object.values(schema[keyword] ?? {}).forEach(visit);
    checked.add(schema);
  }
  visit(root);
}

function faultIn(schema: Schema): string | null {
  const keyword = UNSUPPORTED.find((candidate) => candidate in schema);
  if (keyword) return `'${keyword}' is not supported`;
  if (Number(schema.minItems) > 1) return "'minItems' values other than 0 or 1 are not supported";
  const isOpenObject = [schema.type].flat().includes("object") && schema.additionalProperties !== false;
  return isOpenObject ? "for 'object' type, 'additionalProperties' must be explicitly set to false" : null;
}

function resolve(root: Schema, ref: string): unknown {
  const [origin, ...keys] = ref.split("/");
  const step = (node: unknown, key: string): unknown => (isSchema(node) ? node[key] : undefined);
  return origin === "#" ? keys.reduce(step, root) : undefined;
}

function isSchema(value: unknown): value is Schema {
  return typeof value === "object" && value !== null;
}
