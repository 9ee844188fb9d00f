import type { MiddlewareHandler } from "hono";

const MOST_DISCARDED_BYTES = 16_000_000;

/** A sender that is still writing when its refusal closes the connection sees a broken pipe, and not the reason. */
export const discardUnreadBody: MiddlewareHandler = async ({ req }, next) => {
  await next();
  if (req.raw.bodyUsed) return;
  const { body } = req.raw;
  if (body && Number(req.header("content-length")) <= MOST_DISCARDED_BYTES)
    await body.pipeTo(new WritableStream()).catch(() => {});
};
