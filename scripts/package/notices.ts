import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const LIBRARY_FOLDER = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

/** A bundle is a copy, and most licences ask that a copy carry their text. */
export function licenceNotices(bundledFiles: string[]): string {
  const folders = new Set(bundledFiles.flatMap((path) => LIBRARY_FOLDER.exec(path) ?? []));
  const notices = [...folders].filter((folder) => existsSync(join(folder, "package.json"))).map(notice);
  return [...new Set(notices)].sort().join(`\n${"-".repeat(80)}\n\n`);
}

function notice(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), "utf8");
  const { name, version, license } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version} (${license})\n`, ...texts.map(read)].join("\n");
}
