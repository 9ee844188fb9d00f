// Appended to a copy of each Worker's bundle. It logs every invocation, and each use of a lane's alarm.
import * as probedWorker from "./index.js";

function probe(owner, method, atStart, atEnd) {
  const original = owner?.[method];
  if (!original) return;
  owner[method] = async function (...args) {
    atStart.call(this);
    try {
      return await original.apply(this, args);
    } finally {
      atEnd?.call(this);
    }
  };
}

const mark = (kind, lane = "") => console.log(`probe ${kind} ${Date.now()} ${lane}`);
const probedLanes = new WeakSet();

function markLane(kind) {
  return function () {
    const { id, storage } = this.ctx;
    mark(kind, id);
    if (probedLanes.has(this)) return;
    probedLanes.add(this);
    probe(storage, "setAlarm", () => mark("armed", id));
    probe(storage, "deleteAlarm", () => mark("disarmed", id));
  };
}

for (const handler of ["fetch", "scheduled"]) probe(probedWorker.default, handler, () => mark("request"));
for (const [name, exported] of Object.entries(probedWorker)) {
  if (!name.endsWith("Lane")) continue;
  probe(exported.prototype, "wake", markLane("wake"));
  probe(exported.prototype, "alarm", markLane("alarm"), markLane("alarmed"));
}
