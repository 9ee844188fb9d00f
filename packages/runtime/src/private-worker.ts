/** The default export of a Worker that only bindings reach. Cloudflare refuses an upload that has no event handler. */
export const privateWorker = {
  fetch: (): Response => new Response(null, { status: 404 }),
};
