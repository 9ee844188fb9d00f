import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { startPooler } from "./pooler.ts";
import { answersFrom } from "./wire.ts";

function message(type, body = "") {
  const bytes = Buffer.from(`${type}\0\0\0\0${body}`);
  bytes.writeInt32BE(bytes.length - 1, 1);
  return bytes;
}

/** A session whose every statement answers with its own text, as the command's tag. */
function fakeBackend() {
  const statements = new Map();
  let status = "I";
  let bound = "";

  function parse(name, text) {
    backend.parsed.push(text);
    if (text === "nonsense") throw new Error("syntax error");
    if (name && statements.has(name)) throw new Error("statement already exists");
    statements.set(name, text);
  }

  function run(text) {
    if (text === "fail") throw new Error("it failed");
    status = { begin: "T", rollback: "I" }[text] ?? status;
    return message("C", `${text}\0`);
  }

  function* answer(type, [first, second]) {
    if (status === "E" && type !== "C" && first !== "rollback") throw new Error("transaction is aborted");
    if (type === "Q") yield run(first);
    if (type === "E") yield run(bound);
    if (type === "C") {
      statements.delete(first.slice(1));
      yield message("3");
    }
    if (type === "P") {
      if (backend.isChatty) yield message("N", "SNOTICE\0Mby the way\0\0");
      parse(first, second);
      yield message("1");
    }
    if (type === "B") {
      bound = statements.get(second);
      if (!bound) throw new Error("statement does not exist");
      yield message("2");
    }
  }

  const backend = {
    prepared: new Map(),
    parsed: [],
    isChatty: false,
    async exchange(request) {
      const answers = [];
      try {
        for (let at = 0; at < request.length; at += 1 + request.readInt32BE(at + 1)) {
          const [type, body] = [request.toString("latin1", at, at + 1), request.toString("utf8", at + 5)];
          if (type !== "S") for (const each of answer(type, body.split("\0"))) answers.push(each);
        }
      } catch (error) {
        answers.push(message("E", `SERROR\0M${error.message}\0\0`));
        if (status === "T") status = "E";
      }
      return Buffer.concat([...answers, message("Z", status)]);
    },
  };
  return backend;
}

/** Lends the backends in rotation, and notes whether each turn ended idle. */
async function poolOf(...backends) {
  const ends = [];
  let turns = 0;
  const pooler = await startPooler("dummy", async () => ({
    backend: backends[turns++ % backends.length],
    end: (isIdle) => void ends.push(isIdle),
  }));
  onTestFinished(() => pooler.close());
  async function connect(password = "dummy") {
    const client = new pg.Client({ host: "127.0.0.1", port: pooler.port, user: "worker", password });
    await client.on("error", () => {}).connect();
    return client;
  }
  return { connect, ends };
}

const ask = async (client, text, name = text) => (await client.query({ name, text })).command;

test("a wrong password is refused", async () => {
  const { connect } = await poolOf(fakeBackend());
  await expect(connect("wrong")).rejects.toThrow("password authentication failed");
});

test("clients share a named statement, which each backend prepares once", async () => {
  const backends = [fakeBackend(), fakeBackend()];
  const { connect } = await poolOf(...backends);
  for (const client of [await connect(), await connect()])
    for (let turn = 0; turn < 3; turn++) expect(await ask(client, "hot")).toBe("hot");
  expect(backends.map(({ parsed }) => parsed)).toEqual([["hot"], ["hot"]]);
});

test("clients that give one name to two statements each run their own", async () => {
  const { connect } = await poolOf(fakeBackend());
  const clients = { mine: await connect(), yours: await connect() };
  for (const text of ["mine", "yours", "mine", "yours"])
    expect(await ask(clients[text], text, "same")).toBe(text);
});

test.each([false, true])(
  "an error while preparing is told each time, and spoils nothing (after a notice: %s)",
  async (isChatty) => {
    const { connect } = await poolOf(Object.assign(fakeBackend(), { isChatty }));
    const [one, other] = [await connect(), await connect()];
    expect(await ask(other, "sound", "same")).toBe("sound");
    for (let tries = 0; tries < 2; tries++)
      await expect(ask(one, "nonsense", "same")).rejects.toThrow("syntax error");
    expect(await ask(other, "sound", "same")).toBe("sound");
  },
);

test("a client that closes a statement, as pg does when it cannot send a value, takes it from nobody", async () => {
  const { connect, ends } = await poolOf(fakeBackend());
  const [one, other] = [await connect(), await connect()];
  await ask(other, "hot");
  await expect(one.query({ name: "hot", text: "hot", values: [{ amount: 1n }] })).rejects.toThrow("BigInt");
  await expect.poll(() => ends).toHaveLength(2);
  expect(await ask(other, "hot")).toBe("hot");
});

test("a transaction keeps its backend through a failure, until it is rolled back", async () => {
  const backends = [fakeBackend(), fakeBackend()];
  const { connect, ends } = await poolOf(...backends);
  const client = await connect();
  await client.query("begin");
  await expect(ask(client, "fail")).rejects.toThrow("it failed");
  await expect(ask(client, "next")).rejects.toThrow("aborted");
  expect(ends).toEqual([]);
  await client.query("rollback");
  expect(ends).toEqual([true]);
  // The second of these is on the backend that refused to prepare it.
  expect([await ask(client, "next"), await ask(client, "next")]).toEqual(["next", "next"]);
  expect(backends.map(({ parsed }) => parsed)).toEqual([["fail", "next"], ["next"]]);
});

test("a client that leaves in a failed transaction gives its backend up as unfit", async () => {
  const { connect, ends } = await poolOf(fakeBackend());
  const client = await connect();
  await client.query("begin");
  await expect(ask(client, "fail")).rejects.toThrow("it failed");
  await client.end();
  await expect.poll(() => ends).toEqual([false]);
});

test("a lost backend fails the statement with its cause, and is given up as unfit", async () => {
  const exchange = () => Promise.reject(new Error("it hung up"));
  const { connect, ends } = await poolOf({ prepared: new Map(), exchange });
  await expect(ask(await connect(), "hot")).rejects.toThrow("cannot be reached: it hung up");
  await expect.poll(() => ends).toEqual([false]);
});

test("answers come out whole wherever the chunks are cut, and without what follows them", () => {
  const ready = message("Z", "I");
  const answers = [
    Buffer.concat([message("2"), message("D", `a row that quotes ${ready}`), ready]),
    Buffer.concat([message("C", "BEGIN\0"), message("Z", "T")]),
  ];
  const stream = Buffer.concat([...answers, message("E", "SFATAL\0Mshutting down\0\0")]);
  for (let first = 0; first <= stream.length; first++) {
    for (let second = first; second <= stream.length; second++) {
      const found = [];
      const take = answersFrom((answer) => found.push(answer.toString()));
      for (const [from, to] of [[0, first], [first, second], [second]]) take(stream.subarray(from, to));
      expect(found, `cut at ${first} and ${second}`).toEqual(answers.map(String));
    }
  }
});
