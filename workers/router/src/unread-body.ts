import type { MiddlewareHandler } from "hono";

const PATIENCE_MS = 1_000;

/** A sender that is still writing when its refusal closes the connection sees a broken pipe, and not the reason. */
export const discardUnreadBody: MiddlewareHandler = async ({ req }, next) => {
  await next();
  const { body, bodyUsed } = req.raw;
  if (!body || bodyUsed) return;
  await Promise.race([body.pipeTo(new WritableStream()).catch(() => {}), scheduler.wait(PATIENCE_MS)]);
};
