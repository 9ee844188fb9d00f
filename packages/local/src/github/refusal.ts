import { STATUS_CODES } from "node:http";

/** An error in GitHub's format. */
export function refusal(status: number, message = STATUS_CODES[status]): Response {
  const body = { message, documentation_url: "https://docs.github.com/rest", status: String(status) };
  return Response.json(body, { status });
}
