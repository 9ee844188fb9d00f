import { callTools } from "../bad-input/tools.ts";
import { shown } from "../support/company.ts";
import { mistakeIn } from "./runs.ts";
import { letters, times } from "./sizes.ts";

const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";
/** Sizes are in MB. The smallest step past a limit is one byte. */
const bytesIn = (size) => Math.round(size * 1e6);
const inMegabytes = (most, far) => ({ most, past: most + 1e-6, far });
const filled = (name, start, size) => ({
  name,
  bytes: Buffer.concat([start, Buffer.alloc(bytesIn(size) - start.length, " ")]),
});
const image = (size) => filled("a.png", Buffer.from(PNG, "base64"), size);
const pdfOf = (pages) => Buffer.from(`%PDF-1.4\n${"<</Type /Page>>\n".repeat(pages)}%%EOF`);

async function attach(company, files) {
  const { task } = await callTools(company, [{ name: "finish", input: { result: "Done" } }]);
  await company.reply(await company.task(task.id), "Use these", { files });
  await company.settle();
  return company.task(task.id);
}

const keeping = (filesOf) => async (size, company) => {
  const files = filesOf(size);
  const task = await attach(company, files);
  const said = company.thread(task).map(shown).join("\n");
  return task.files.length === files.length ? null : /was not kept.*/.exec(said)[0];
};

const opening = (filesOf) => async (size, company) => {
  const { files } = await attach(company, filesOf(size));
  const calls = files.map(({ id }) => ({ name: "open", input: { id } }));
  return mistakeIn((await callTools(company, calls)).results);
};

/** The stand-in counts about 2,300 tokens for a page, and a run adds a tenth. */
const inPages = { stated: 100_000, most: 39, past: 40 };

export const ATTACHMENTS = [
  {
    what: "MB in a file",
    constant: "bytes",
    ...inMegabytes(20, 150),
    attempt: keeping((size) => [filled("a.bin", Buffer.of(0), size)]),
  },
  {
    what: "files in a message",
    constant: "perMessage",
    most: 10,
    far: 200,
    attempt: keeping((size) => times(size, (n) => ({ name: `${n}.txt`, bytes: Buffer.from("a") }))),
  },
  {
    what: "MB in an image",
    constant: "imageBytes",
    ...inMegabytes(3.9, 20),
    attempt: opening((size) => [image(size)]),
  },
  {
    what: "MB of text",
    ...inMegabytes(8, 20),
    attempt: opening((size) => [filled("a.txt", Buffer.from("a"), size)]),
  },
  {
    what: "MB opened in a run",
    constant: "openedBytes",
    ...inMegabytes(8, 11),
    attempt: opening((size) => [image(3.9), image(3.9), image(size - 7.8)]),
  },
  {
    what: "tokens in a PDF",
    ...inPages,
    far: 99,
    attempt: opening((pages) => [{ name: "a.pdf", bytes: pdfOf(pages) }]),
  },
  {
    what: "tokens opened in a run",
    constant: "openedTokens",
    ...inPages,
    far: 70,
    attempt: opening((pages) => [35, pages - 35].map((part) => ({ name: "a.pdf", bytes: pdfOf(part) }))),
  },
  {
    what: "a file's name",
    constant: "nameCharacters",
    most: 120,
    far: 5_000,
    async kept(size, company) {
      const { files } = await attach(company, [
        { name: `${letters(size - 4)}.txt`, bytes: Buffer.from("a") },
      ]);
      return files[0].name.length;
    },
  },
].map((limit) => ({ page: "files", ...limit }));
