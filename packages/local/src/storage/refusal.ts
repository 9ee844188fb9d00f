import { HTTPException } from "hono/http-exception";

const REFUSALS = {
  AccessDenied: [403, "Unauthorized", "new row violates row-level security policy"],
  BucketAlreadyExists: [409, "Duplicate", "The resource already exists"],
  EntityTooLarge: [413, "Payload too large", "The object exceeded the maximum allowed size"],
  InvalidBucketName: [400, "Invalid Input", "Bucket name invalid"],
  InvalidJWT: [403, "Unauthorized", "Invalid Compact JWS"],
  InvalidKey: [400, "InvalidKey", "Invalid key"],
  InvalidMimeType: [415, "invalid_mime_type", "The mime type is not supported"],
  InvalidRequest: [400, "Error", "The request is malformed"],
  KeyAlreadyExists: [409, "Duplicate", "The resource already exists"],
  NoSuchBucket: [404, "Bucket not found", "Bucket not found"],
  NoSuchKey: [404, "not_found", "Object not found"],
} as const;

/** Storage answers HTTP 400, and puts the real status in the body. */
export function refusal(code: keyof typeof REFUSALS): HTTPException {
  const [status, error, message] = REFUSALS[code];
  return new HTTPException(400, { res: Response.json({ statusCode: String(status), code, error, message }) });
}
