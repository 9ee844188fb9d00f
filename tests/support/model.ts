export const finish = (result, more) => ({ tools: [{ name: "finish", input: { result, ...more } }] });
export const use = (name, input) => ({ tools: [{ name, input }] });

export const isRun = (request) => request.tools !== undefined;

/** The run requests that the model has had about a task. */
export function requestsFor({ model }, task) {
  return model.requests.filter(
    (request) => isRun(request) && textOf(request.messages).includes(`<task id="${task.id}"`),
  );
}

/** Every string in a request or a part of one. */
export function textOf(value) {
  return typeof value === "object"
    ? Object.values(value ?? {})
        .map(textOf)
        .join("\n")
    : `${value}`;
}

/** Answers runs with these replies in turn, then with the last one again. A reply may be a promise. */
export function scriptRuns({ model }, ...replies) {
  model.script((request) =>
    isRun(request) ? (replies.length > 1 ? replies.shift() : replies[0]) : undefined,
  );
}

/** Has the small model read every message as this. */
export function scriptReading({ model }, reading) {
  const text = JSON.stringify({ agent: null, when: null, priority: null, ...reading });
  model.script((request) => (isRun(request) ? undefined : { text }));
}
