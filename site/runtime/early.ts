// Inlined in every page, and run before anything is painted.

import { read } from "./stored";

const { dataset } = document.documentElement;
// A browser runs no modules or workers from a file, so the page is then only for reading.
dataset.scripts = location.protocol === "file:" ? "file" : "on";
const theme = read("theme");
if (theme) dataset.theme = theme;
