import { STATUS_CODES } from "node:http";

export interface Failure {
  status: number;
  /** Defaults to the type that Anthropic gives with this status. */
  type?: string;
  message?: string;
  /** In seconds. */
  retryAfter?: number;
}

const TYPES: Record<number, string> = {
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  504: "timeout_error",
  529: "overloaded_error",
};

export function errorResponse({ status, type, message, retryAfter }: Failure): Response {
  const error = {
    type: type ?? TYPES[status] ?? (status < 500 ? "invalid_request_error" : "api_error"),
    message: message ?? STATUS_CODES[status] ?? "Overloaded",
  };
  const id = newId("req");
  const headers = {
    "request-id": id,
    ...(retryAfter !== undefined && { "retry-after": String(retryAfter) }),
  };
  return Response.json({ type: "error", error, request_id: id }, { status, headers });
}

/** A request that the real API would answer with a 400. */
export class InvalidRequest extends Error {}

export function newId(prefix: string): string {
  return `${prefix}_${crypto.randomUUID().replaceAll("-", "")}`;
}
