import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { PRODUCT_ROOT } from "../paths.ts";

const FOLDER = join(PRODUCT_ROOT, "packages/local/src/office/page");
/** Served straight from their packages, so the page needs no build step and no CDN. */
const LIBRARIES = ["preact", "preact/hooks", "htm"];
const IMPORT_MAP = JSON.stringify({
  imports: Object.fromEntries(LIBRARIES.map((name) => [name, `/libraries/${name}.js`])),
});

/** The page loads its own files and nothing else, and no other site may frame it or read from it. */
export const pageHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'", `'sha256-${createHash("sha256").update(IMPORT_MAP).digest("base64")}'`],
    styleSrc: ["'self'"],
    imgSrc: ["'self'"],
    connectSrc: ["'self'"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
  },
  xFrameOptions: "DENY",
  strictTransportSecurity: false,
});

export function servePage(): Hono {
  const app = new Hono();
  const importMap = `<script type="importmap">${IMPORT_MAP}</script>`;
  const html = readFileSync(`${FOLDER}/index.html`, "utf8").replace("<!-- import map -->", importMap);
  app.on("GET", ["/", "/home", "/archives/*"], (context) => context.html(html));
  for (const name of LIBRARIES) {
    app.get(`/libraries/${name}.js`, serveStatic({ path: fileURLToPath(import.meta.resolve(name)) }));
  }
  return app.get(
    "/page/*",
    serveStatic({ root: FOLDER, rewriteRequestPath: (path) => path.slice("/page".length) }),
  );
}
