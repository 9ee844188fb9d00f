// Preloaded into the command and, through it, into wrangler. It refuses and records any connection off this machine.
const { appendFileSync } = require("node:fs");
const { Socket } = require("node:net");
const { join } = require("node:path");

// Wrangler's environment is empty, so the record is kept beside this file's copy.
const note = (entry) => appendFileSync(join(__dirname, "processes.jsonl"), `${JSON.stringify(entry)}\n`);
note({ argv: process.argv, env: Object.keys(process.env) });

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const [options] = args.flat();
  const host = typeof options === "object" ? options.host : args[1];
  if (host === "127.0.0.1") return connect.apply(this, args);
  note({ refused: host ?? options.path });
  process.nextTick(() => this.destroy(new Error(`${host} is not this machine`)));
  return this;
};
