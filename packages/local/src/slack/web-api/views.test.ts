import { expect, test } from "vitest";
import { startWorkspace } from "../test-support.ts";

const section = (text) => ({ type: "section", text: { type: "mrkdwn", text } });

test("views.publish refuses what Slack refuses, and keeps a view for each user", async () => {
  const { slack, client } = await startWorkspace();
  const publish = (blocks, more = {}) =>
    client.views.publish({ user_id: "U0BOSS", view: { type: "home", blocks }, ...more }).then(
      () => "accepted",
      (error) => error.data.error,
    );
  expect(await publish(Array(101).fill(section("x")))).toBe("invalid_arguments");
  expect(await publish([section("x".repeat(3_001))])).toBe("invalid_arguments");
  expect(await publish([{ type: "markdown", text: "x" }])).toBe("invalid_arguments");
  expect(await publish(Array(90).fill(section("x".repeat(3_000))))).toBe("view_too_large");
  expect(await publish(Array(100).fill(section("x")))).toBe("accepted");
  expect(await publish([], { hash: "1.000000" })).toBe("hash_conflict");
  expect(slack.home()?.blocks).toHaveLength(100);
  expect(slack.home("U0GUEST")).toBeUndefined();
});

test("opening the Home tab tells the app who did", async () => {
  const { slack, receiver } = await startWorkspace();
  await slack.openHome({ user: "U0GUEST" });
  expect(receiver.requests.map(({ body }) => JSON.parse(body).event)).toMatchObject([
    { type: "app_home_opened", user: "U0GUEST", tab: "home" },
  ]);
});
