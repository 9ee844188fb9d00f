import type { HonoRequest } from "hono";
import { z } from "zod";
import { Refusal } from "../refusal.ts";
import type { Arguments } from "./method.ts";

const JsonBody = z.record(z.string(), z.unknown());
/** A form carries these as JSON text. */
const STRUCTURED = ["blocks", "metadata", "view", "files"];

export async function readArguments(request: HonoRequest): Promise<Arguments> {
  const body = await request.text();
  const isJson = request.header("content-type")?.startsWith("application/json");
  const fields = isJson
    ? JsonBody.safeParse(parseJson(body)).data
    : Object.fromEntries(new URLSearchParams(body));
  if (!fields) throw new Refusal("invalid_json");
  const args: Arguments = { ...fields };
  for (const name of STRUCTURED) {
    if (typeof args[name] === "string") args[name] = parseJson(args[name]);
  }
  return args;
}

/** Text that is not JSON stays text, for the check that follows to refuse. */
function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
