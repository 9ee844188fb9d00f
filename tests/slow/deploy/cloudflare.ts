import { randomUUID } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { listen } from "@agent-os/local";
import { Hono } from "hono";
import { startWorkers } from "../../../packages/local/src/workers/index.ts";

export const ACCOUNT = "0123456789abcdef0123456789abcdef";

/**
 * Cloudflare's API, as far as a deploy reaches it. It records every call, refuses a binding to something that is
 * not there, and runs what was uploaded in workerd, on nothing but the uploaded bindings.
 */
export async function startCloudflare({ token, folder, routerPort }) {
  const cloudflare = {
    calls: [],
    unknown: [],
    hyperdrives: [],
    scripts: new Map(),
    deployments: [],
    logs: [],
  };
  const { hyperdrives, scripts } = cloudflare;
  const ok = (result, more) => Response.json({ success: true, errors: [], messages: [], result, ...more });
  const refuse = (status, code, message) =>
    Response.json({ success: false, errors: [{ code, message }], messages: [], result: null }, { status });
  const onScript = (answer) => (context) => {
    const script = scripts.get(context.req.param("name"));
    return script
      ? answer(script, context.req)
      : refuse(404, 10007, "This Worker does not exist on your account.");
  };
  const versions = new Map();
  let running = null;

  async function receive(req) {
    const name = req.param("name");
    const form = await req.formData();
    const metadata = JSON.parse(form.get("metadata"));
    const refusal = await cloudflare.beforeUpload?.(name, metadata);
    if (refusal) return refuse(400, 10021, refusal);
    for (const { type, id, script_name, service = script_name } of metadata.bindings) {
      if (service && !scripts.has(service)) return refuse(400, 10143, `Could not resolve ${service}.`);
      if (type === "hyperdrive" && !hyperdrives.some((config) => config.id === id)) {
        return refuse(400, 10157, "Hyperdrive config not found.");
      }
    }
    if (metadata.migrations && metadata.migrations.old_tag !== scripts.get(name)?.migrationTag) {
      return refuse(412, 10079, "Actor migration tag precondition failed.");
    }
    const code = await form.get(metadata.main_module).text();
    const [, handlers] = /^ {2}(\w+) as default,?$/m.exec(code.slice(code.lastIndexOf("\nexport {")));
    if (code.includes(`var ${handlers} = {};`)) {
      return refuse(400, 10068, "The uploaded script has no registered event handlers.");
    }
    const version = { id: randomUUID(), name, metadata, code };
    versions.set(version.id, version);
    return version;
  }

  async function activate({ id, name, metadata, code }) {
    // As on Cloudflare, a new Worker is public until it is told otherwise.
    const script = scripts.get(name) ?? { name, route: { enabled: true, previews_enabled: true }, crons: [] };
    const valuesOf = (kind) =>
      Object.fromEntries(
        metadata.bindings.filter(({ type }) => type === kind).map(({ name, text }) => [name, text]),
      );
    const kept = metadata.keep_bindings?.includes("secret_text") ? script.secrets : {};
    const scriptPath = join(folder, id, "index.js");
    await mkdir(join(folder, id), { recursive: true });
    await writeFile(scriptPath, code);
    const migrationTag = metadata.migrations?.new_tag ?? script.migrationTag;
    const settings = { secrets: { ...kept, ...valuesOf("secret_text") }, vars: valuesOf("plain_text") };
    scripts.set(
      name,
      Object.assign(script, { version: id, metadata, scriptPath, migrationTag, ...settings }),
    );
    cloudflare.deployments.push(name);
    if (scripts.size === 4 && /-(runner|heartbeat)$/.test(name)) await restart();
  }

  /** Harsher than Cloudflare: every lane dies, with no time to finish, at the runner's upload and at the last. */
  async function restart() {
    await running?.close();
    const all = [...scripts.values()].sort(
      (one, other) => other.name.endsWith("router") - one.name.endsWith("router"),
    );
    const workerOf = ({ name }) => name.split("-").at(-1);
    const bundles = all.map((script) => {
      const bound = (kind) => script.metadata.bindings.filter(({ type }) => type === kind);
      const named = (kind) => bound(kind).map((binding) => ({ ...binding, binding: binding.name }));
      const bindings = { hyperdrive: named("hyperdrive"), services: named("service") };
      const durable_objects = { bindings: bound("durable_object_namespace") };
      const config = { ...script.metadata, ...bindings, durable_objects, name: script.name };
      return { worker: workerOf(script), scriptPath: script.scriptPath, config };
    });
    const { user, password, host, port, database } = hyperdrives[0].origin;
    running = await startWorkers({
      bundles,
      secrets: Object.fromEntries(
        all.map((script) => [workerOf(script), { ...script.vars, ...script.secrets }]),
      ),
      port: routerPort,
      databaseUrl: `postgres://${user}:${password}@${host}:${port}/${database}`,
      storagePath: join(folder, "lanes"),
      onLog: (line) => cloudflare.logs.push(line),
    });
  }

  const shown = ({ origin: { password: _, ...origin }, ...config }) => ({ ...config, origin });
  const api = new Hono()
    .get("/workers/subdomain", () => ok({ subdomain: "acme" }))
    .get("/hyperdrive/configs", () =>
      ok(hyperdrives.map(shown), { result_info: { total_count: hyperdrives.length } }),
    )
    .post("/hyperdrive/configs", async ({ req }) => {
      const config = { ...(await req.json()), id: randomUUID().replaceAll("-", "") };
      if (hyperdrives.some(({ name }) => name === config.name))
        return refuse(400, 2017, "The name is taken.");
      hyperdrives.push(config);
      return ok(shown(config));
    })
    .put("/hyperdrive/configs/:id", async ({ req }) => {
      const config = hyperdrives.find(({ id }) => id === req.param("id"));
      return ok(shown(Object.assign(config, await req.json())));
    })
    .get(
      "/workers/services/:name",
      onScript(({ name, migrationTag }) => {
        const script = { tag: name, tags: [], last_deployed_from: "wrangler", migration_tag: migrationTag };
        return ok({ default_environment: { environment: "production", script } });
      }),
    )
    .get(
      "/workers/workers/:name",
      onScript(({ route }) => ok({ subdomain: route })),
    )
    .put("/workers/scripts/:name", async ({ req }) => {
      const version = await receive(req);
      if (version instanceof Response) return version;
      await activate(version);
      return ok({ id: version.name, tag: version.name, deployment_id: version.id });
    })
    .post("/workers/scripts/:name/versions", async ({ req }) => {
      const version = await receive(req);
      return version instanceof Response
        ? version
        : ok({ id: version.id, resources: { script: { etag: "" } } });
    })
    .post("/workers/scripts/:name/deployments", async ({ req }) => {
      await activate(versions.get((await req.json()).versions[0].version_id));
      return ok({ id: randomUUID() });
    })
    .get(
      "/workers/scripts/:name/deployments",
      onScript(({ version }) =>
        ok({ deployments: [{ id: version, versions: [{ version_id: version, percentage: 100 }] }] }),
      ),
    )
    .get(
      "/workers/scripts/:name/settings",
      onScript(({ metadata }) =>
        ok({ bindings: metadata.bindings.map(({ text: _, ...binding }) => binding) }),
      ),
    )
    .patch(
      "/workers/scripts/:name/script-settings",
      onScript(() => ok({})),
    )
    .get(
      "/workers/scripts/:name/secrets",
      onScript(({ secrets }) => ok(Object.keys(secrets).map((name) => ({ name, type: "secret_text" })))),
    )
    .patch(
      "/workers/scripts/:name/secrets-bulk",
      onScript(async ({ secrets }, req) => {
        if (req.header("content-type") !== "application/merge-patch+json")
          return refuse(415, 10026, "Wrong type.");
        for (const [name, value] of Object.entries((await req.json()).secrets)) {
          if (value === null) delete secrets[name];
        }
        return ok({});
      }),
    )
    .get(
      "/workers/scripts/:name/subdomain",
      onScript(({ route }) => ok(route)),
    )
    .post(
      "/workers/scripts/:name/subdomain",
      onScript(async ({ route }, req) => ok(Object.assign(route, await req.json()))),
    )
    .get(
      "/workers/scripts/:name/schedules",
      onScript(({ crons }) => ok({ schedules: crons })),
    )
    .put(
      "/workers/scripts/:name/schedules",
      onScript(async (script, req) =>
        ok({ schedules: Object.assign(script, { crons: await req.json() }).crons }),
      ),
    );

  const app = new Hono()
    .use(async ({ req }, next) => {
      cloudflare.calls.push(`${req.method} ${req.path}`);
      return req.header("authorization") === `Bearer ${token}`
        ? next()
        : refuse(403, 10000, "Authentication error");
    })
    .route(`/client/v4/accounts/${ACCOUNT}`, api)
    .notFound(({ req }) => {
      cloudflare.unknown.push(`${req.method} ${req.path}`);
      return refuse(404, 7003, "No route for that URI");
    });
  const server = await listen(app);
  return Object.assign(cloudflare, {
    url: `${server.url}/client/v4`,
    tick: () => running.tick(),
    close: () => Promise.all([server.close(), running?.close()]),
  });
}
