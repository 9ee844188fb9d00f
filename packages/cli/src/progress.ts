export interface Progress extends Disposable {
  /** Begins a step, such as "Opening the database". */
  step(name: string): void;
  /** Says how far the step has got, such as "1,200 rows". Call it as often as you like. */
  update(detail: string): void;
}

const REDRAW_MS = 100;
const LOG_EVERY_MS = 5_000;

/** On stderr, so that stdout holds the result alone. A terminal redraws the step's line; a log gets plain lines. */
export function showProgress(output: NodeJS.WriteStream = process.stderr): Progress {
  let current = "";
  let shownAt = 0;
  let isLineOpen = false;

  function clear(): void {
    if (isLineOpen) output.write("\r\x1b[K");
    isLineOpen = false;
  }

  return {
    step(name) {
      clear();
      current = name;
      shownAt = Date.now();
      output.write(`${name}…\n`);
    },
    update(detail) {
      if (Date.now() - shownAt < (output.isTTY ? REDRAW_MS : LOG_EVERY_MS)) return;
      shownAt = Date.now();
      clear();
      isLineOpen = output.isTTY;
      output.write(output.isTTY ? `  ${detail}`.slice(0, output.columns - 1) : `${current}: ${detail}\n`);
    },
    [Symbol.dispose]: clear,
  };
}
