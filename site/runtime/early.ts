// Inlined in every page, and run before anything is painted.

import { read } from "./stored";

const { dataset } = document.documentElement;
// These came last of all that the lab uses: in Safari 17.5, Chrome 123 and Firefox 121.
const isRecent =
  CSS.supports("color", "light-dark(red, red)") &&
  CSS.supports("selector(:has(a))") &&
  typeof WebAssembly === "object";
// A browser runs no modules or workers from a file. Unless this is "on", a page is only for reading.
dataset.scripts = isRecent ? (location.protocol === "file:" ? "file" : "on") : "old";
const theme = read("theme");
if (theme) dataset.theme = theme;
