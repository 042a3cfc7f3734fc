// Compiles the standard library and NumPy to bytecode. Only Pyodide itself can write its bytecode.
// Usage: node library.mjs NUMPY_FOLDER OUT
import { mkdirSync } from "node:fs";
import { startPython } from "./python.mjs";

const [numpy, out] = process.argv.slice(2);
mkdirSync(out, { recursive: true });
const pyodide = await startPython({ "/numpy": numpy, "/out": out, "/build": import.meta.dirname });
pyodide.runPython(`
import runpy
runpy.run_path("/build/bytecode.py")["compile_library"]("/numpy", "/out")
`);
