import { expect, test } from "vitest";
import { describeEvent } from "./describe-event.ts";
import { EVERYONE } from "./pause.ts";

test.each([
  [EVERYONE, "orchestrator · agents paused: everyone"],
  ["kai", "orchestrator · agents paused: kai"],
])("a pause of %s says whom it covers", (scope, line) => {
  expect(describeEvent({ actor: "orchestrator:api", type: "agents.paused", data: { scope } })).toBe(line);
});
