import htm from "htm";
import { h } from "preact";

/** Whatever is placed in one of these templates is drawn as text. */
export const html = htm.bind(h);
