import * as fc from "fast-check";
import { expect, test } from "vitest";
import { FILE_LIMITS, formatBytes } from "./attachment.ts";
import { downloadHeaders, fileName, mediaTypeOf, textTypeOf } from "./name.ts";
import { decodeText } from "./text.ts";

test.each([
  ["Re\u0301sume\u0301 (final) 📎.PDF", "Résumé (final) 📎.PDF"],
  ["Q1/Q2 plan.md", "Q1-Q2 plan.md"],
  ["..\\..\\notes.txt", "..-..-notes.txt"],
  ["two\r\nlines\0.txt", "two lines\uFFFD.txt"],
  ["invoice\u202Efdp.exe", "invoice fdp.exe"],
  [".env", ".env"],
  ["..", "file"],
  ["", "file"],
  [`${"長".repeat(500)}.csv`, `${"長".repeat(115)}….csv`],
])("%j is kept as %j", (given, name) => {
  expect(fileName(given)).toBe(name);
});

test("any name is short, stays as it is, and fits in a header", async () => {
  const check = (given) => {
    const name = fileName(given);
    expect(name.length).toBeLessThanOrEqual(FILE_LIMITS.nameCharacters);
    expect(fileName(name)).toBe(name);
    const header = new Headers(downloadHeaders(name)).get("content-disposition");
    expect(decodeURIComponent(header.split("UTF-8''")[1])).toBe(name);
  };
  await fc.assert(fc.property(fc.string({ unit: "binary", maxLength: 200, size: "max" }), check), {
    seed: 1,
  });
});

test("a stated type is tidied, and a deliverable cannot pass for a PDF", () => {
  expect(["Text/CSV; charset=utf-8", "a/b\r\nx: y", null].map(mediaTypeOf)).toEqual([
    "text/csv",
    "application/octet-stream",
    "application/octet-stream",
  ]);
  expect(["a.MD", "main.py", "report.PDF"].map(textTypeOf)).toEqual(["text/markdown", "text/plain", null]);
});

test("text reads the same however it was saved", () => {
  const saved = "café;prix\r\n1;2";
  const utf16 = Buffer.from(`\uFEFF${saved}`, "utf16le");
  const savings = [
    Buffer.from(saved),
    Buffer.from(`\uFEFF${saved}`),
    Buffer.from(saved.replace("\n", ""), "latin1"),
    utf16,
    Buffer.from(utf16).swap16(),
  ];
  expect(savings.map(decodeText)).toEqual(savings.map(() => "café;prix\n1;2"));
  expect(decodeText(Buffer.from("PK\x03\x04\0"))).toBeNull();
});

test("a size just over the limit is not shown as the limit", () => {
  expect([0, 1_001, 20_000_000, 20_000_001].map(formatBytes)).toEqual(["0 B", "2 KB", "20 MB", "20.1 MB"]);
});
