export const letters = (length) => "a".repeat(length);
export const times = (length, make) => Array.from({ length }, (_, index) => make(index));

/** A word that no other call returns, so that nothing is taken for a repeat. */
export const fresh = () => crypto.randomUUID().replaceAll("-", "");
