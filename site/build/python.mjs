// Pyodide under Node, with folders of this machine mounted in it.
import { loadPyodide } from "pyodide";

// Node would print the line that threw, which is all of Pyodide's minified source.
process.on("uncaughtException", (error) => {
  console.error(error.message);
  process.exit(1);
});

/** `mounts` maps paths inside Python to folders outside. */
export async function startPython(mounts, options) {
  // Without the columns of each instruction, bytecode is a tenth smaller.
  const pyodide = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" }, ...options });
  for (const [path, folder] of Object.entries(mounts)) pyodide.mountNodeFS(path, folder);
  return pyodide;
}
