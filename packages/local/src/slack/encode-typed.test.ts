import { expect, test } from "vitest";
import { encodeTyped } from "./encode-typed.ts";

test.each([
  ["a < b && c > d", "a &lt; b &amp;&amp; c &gt; d"],
  ["<!channel> &lt;", "&lt;!channel&gt; &amp;lt;"],
  ["@Router, ask @kai", "<@U0ROUTER>, ask @kai"],
  ["@channel @here @routers", "<!channel> <!here> @routers"],
  ["see #ops, not #12", "see <#C0OPS|ops>, not #12"],
  ["(https://example.com/a?b=1&c=2).", "(<https://example.com/a?b=1&amp;c=2>)."],
  ["example.com and SKILL.md", "<http://example.com|example.com> and SKILL.md"],
  ["me@router.example", "<mailto:me@router.example|me@router.example>"],
  [" yes 👍 👍🏽 ❤️ ", "yes :+1: :+1::skin-tone-4: :heart:"],
])("%s is sent as %s", (typed, sent) => {
  expect(encodeTyped(typed)).toBe(sent);
});
