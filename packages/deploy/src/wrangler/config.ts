import type { Bundle, WorkerName } from "@agent-os/local/workers";
import { DEFAULT_NAME } from "../settings/defaults.ts";
import { locationHint } from "./region.ts";

/** Bindings point one way, so each Worker needs only those before it. */
export const DEPLOY_ORDER: WorkerName[] = ["broadcaster", "runner", "router", "heartbeat"];

export interface Target {
  name: string;
  region: string;
  hyperdriveId: string;
}

export function scriptName(deployment: string, worker: WorkerName): string {
  return `${deployment}-${worker}`;
}

/** The Worker's part of wrangler.toml, pointed at its finished bundle and at this deployment's resources. */
export function configFor({ worker, config, scriptPath }: Bundle, target: Target): object {
  const { declared, hyperdrive, services, durable_objects } = config;
  const renamed = (script: string): string => target.name + script.slice(DEFAULT_NAME.length);
  const bindings = durable_objects.bindings.map(({ script_name, ...binding }) => ({
    ...binding,
    script_name: script_name && renamed(script_name),
  }));
  return {
    ...declared,
    name: scriptName(target.name, worker),
    main: scriptPath,
    no_bundle: true,
    find_additional_modules: false,
    dependencies_instrumentation: { enabled: false },
    hyperdrive: hyperdrive.map(({ binding }) => ({ binding, id: target.hyperdriveId })),
    services: services.map((binding) => ({ ...binding, service: renamed(binding.service) })),
    durable_objects: { ...Object(declared.durable_objects), bindings },
    vars: { ...Object(declared.vars), LOCATION_HINT: locationHint(target.region) },
    // Placement moves only a Worker that answers requests. The hint places the lanes.
    placement: worker === "router" ? { region: `aws:${target.region}` } : undefined,
  };
}
