import { NotConnected } from "@agent-os/plane";
import { log, logError, MissingSetting } from "@agent-os/runtime";
import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import { routePath } from "hono/route";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { ZodError } from "zod";

export function refuse(status: ContentfulStatusCode, message: string): never {
  throw new HTTPException(status, { message });
}

/** Every error leaves as `{ error }`. Anything that is not the caller's fault is a 5xx, so that they retry. */
export function answerError(error: Error, context: Context): Response {
  const route = `${context.req.method} ${routePath(context, -1)}`;
  const known = describe(error);
  if (known) log("warn", "request.refused", { route, status: known.status });
  else logError("request.failed", error, { route });
  const { status, message } = known ?? {
    status: 503,
    message:
      "The request failed, most likely because the database is not answering. Send it again; the router's log has the cause.",
  };
  return context.json({ error: message }, status);
}

function describe(error: Error): { status: ContentfulStatusCode; message: string } | null {
  if (error instanceof SyntaxError || error.message.startsWith("Malformed JSON")) {
    return {
      status: 400,
      message: "The body is not valid JSON. Check its quotes and commas, and send it again.",
    };
  }
  if (error instanceof HTTPException) return error;
  if (error instanceof ZodError) {
    const problems = error.issues
      .slice(0, 5)
      .map(({ path, message }) => `${path.join(".") || "body"}: ${message}`);
    return { status: 400, message: `The request is invalid. ${problems.join("; ")}` };
  }
  if (error instanceof MissingSetting || error instanceof NotConnected)
    return { status: 503, message: error.message };
  return null;
}
