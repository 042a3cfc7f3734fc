// Compiles the standard library and the packages to bytecode. Only Pyodide itself can write its bytecode.
// Usage: node library.mjs PACKAGES OUT
import { mkdirSync } from "node:fs";
import { startPython } from "./python.mjs";

const [packages, out] = process.argv.slice(2);
mkdirSync(out, { recursive: true });
const pyodide = await startPython({
  "/packages": packages,
  "/out": out,
  "/build": import.meta.dirname,
});
pyodide.runPython(`
import runpy
runpy.run_path("/build/bytecode.py")["compile_library"]("/packages", "/out")
`);
