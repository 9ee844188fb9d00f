import {
  closing,
  errorIn,
  PARSE_COMPLETE,
  SYNC,
  statementClosedBy,
  statementNameIn,
  typeOf,
} from "./wire.ts";

/** One Postgres session. */
export interface Backend {
  /** The Parse message behind each name that it has prepared. */
  prepared: Map<string, Buffer>;
  /** Resolves with all that it answers, up to ReadyForQuery. */
  exchange(request: Buffer): Promise<Buffer>;
}

/** One client's named statements. Each is prepared on whichever backend lacks it, and on no backend twice. */
export class NamedStatements {
  readonly #parses = new Map<string, Buffer>();

  async send(backend: Backend, request: Buffer[]): Promise<Buffer> {
    const [first = SYNC, ...rest] = request;
    const name = statementNameIn(first);
    const isParse = typeOf(first) === "P";
    if (name && isParse) this.#parses.set(name, first);
    const parse = this.#parses.get(name);

    if (parse && !backend.prepared.get(name)?.equals(parse)) {
      backend.prepared.delete(name);
      const error = errorIn(await backend.exchange(Buffer.concat([closing(name), parse, SYNC])));
      if (error) return error;
      // A copy, which lets go of the chunk that it came in.
      backend.prepared.set(name, Buffer.from(parse));
    }
    // `pg` closes a statement when it cannot send a value, and other clients still count on it.
    for (const closed of request.map(statementClosedBy)) if (closed) backend.prepared.delete(closed);
    if (!parse || !isParse) return backend.exchange(Buffer.concat(request));
    return Buffer.concat([PARSE_COMPLETE, await backend.exchange(Buffer.concat(rest))]);
  }
}
