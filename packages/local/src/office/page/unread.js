/** A channel and each of its threads are read separately, up to a timestamp that this browser remembers. */
function keyOf(channel, thread) {
  return `read ${channel} ${thread ?? ""}`;
}

export function markRead({ channel, thread, messages }) {
  const latest = messages.at(-1)?.ts;
  if (latest) localStorage.setItem(keyOf(channel, thread), latest);
}

export function isUnread(channel, { ts, thread }) {
  return ts > (localStorage.getItem(keyOf(channel, thread)) ?? "");
}

export function unreadCount({ name, incoming }) {
  return incoming.filter((message) => isUnread(name, message)).length;
}
