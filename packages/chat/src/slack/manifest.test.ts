import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { WebClient } from "@slack/web-api";
import { expect, test } from "vitest";
import { BOT_SCOPES, createAppLink, SCOPES_OF_EVENTS, SCOPES_OF_METHODS, slackManifest } from "./manifest.ts";

const ROOT = join(import.meta.dirname, "../../../..");
const read = (path) => readFileSync(join(ROOT, path), "utf8");

/** Every method that the SDK has, such as chat.postMessage. */
function methodsOf(family, prefix) {
  return Object.entries(family).flatMap(([name, member]) =>
    typeof member === "function" ? [`${prefix}.${name}`] : methodsOf(member, `${prefix}.${name}`),
  );
}

test("the scopes are listed for exactly the methods that the code calls", () => {
  const client = new WebClient();
  const isFamily = (value) => value?.constructor === Object;
  const families = Object.entries(client).filter(
    ([, value]) => isFamily(value) && Object.values(value).every((each) => each?.call || isFamily(each)),
  );
  const paths = globSync("{packages/{chat,deploy},workers/*}/src/**/*.ts", {
    cwd: ROOT,
    exclude: ["**/*.test.ts", "**/manifest.ts"],
  });
  const code = paths.map(read).join().replace(/\s+/g, "");
  const called = families
    .flatMap(([name, family]) => methodsOf(family, name))
    .filter((method) =>
      [`.${method}(`, `paginate("${method}"`, `apiCall("${method}"`].some((use) => code.includes(use)),
    );
  expect(called.sort()).toEqual(Object.keys(SCOPES_OF_METHODS));
});

test("the app subscribes to exactly the events that the router listens for", () => {
  const listeners = [
    ...read("packages/chat/src/slack/inbound/listeners.ts").matchAll(/app\.event\(["/](.+?)["/],/g),
  ].map(([, pattern]) => new RegExp(pattern));
  const types = Object.keys(SCOPES_OF_EVENTS).map((event) => event.split(".")[0]);
  expect(types.filter((type) => !listeners.some((listener) => listener.test(type)))).toEqual([]);
  expect(listeners.filter((listener) => !types.some((type) => listener.test(type)))).toEqual([]);
});

test("docs/slack.md has this manifest's link and scopes", () => {
  const page = read("docs/slack.md");
  expect(page).toContain(`: ${createAppLink()}\n`);
  const rows = page.split("\n").filter((line) => line.startsWith("| `"));
  const listed = rows.flatMap((row) => row.split("|")[1].match(/[a-z]+:[a-z.]+/g) ?? []);
  expect(listed.sort()).toEqual(BOT_SCOPES);
});

test("the link carries the manifest whole", () => {
  const url = "https://router.example/slack/events";
  expect(JSON.parse(new URL(createAppLink(url)).searchParams.get("manifest_json"))).toEqual(
    slackManifest(url),
  );
});
