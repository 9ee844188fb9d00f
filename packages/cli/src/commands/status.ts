import { healthPage, type Line, OrgHealth } from "@agent-os/core/health";
import type { Command } from "commander";
import { type ClientOptions, callApi, clientCommand } from "../client.ts";
import { print } from "../print.ts";

export const status: Command = clientCommand("status")
  .description("show the company's health: agents, pipeline, cost and what waits on you")
  .action(async (options: ClientOptions) => {
    const health = await callApi(options, "status", OrgHealth, {});
    print(options, health, () => {
      const { title, note, sections } = healthPage(health);
      return [title, note, ...sections.flatMap((section) => ["", section.title, ...section.lines.map(row)])];
    });
  });

function row(line: Line): string {
  const text = line.map(({ text, style }) => (style === "code" ? `\`${text}\`` : text)).join("");
  return `  ${text.replaceAll("\n", "\n    ")}`;
}
