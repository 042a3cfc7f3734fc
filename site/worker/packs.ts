// The packs of files that `site/build/pack.mjs` writes.

import type { PyodideAPI } from "pyodide";

// The only folder that the interpreter searches while it starts.
export const LIBRARY = "/lib/python3.14/lib-dynload";

export type FileSystem = PyodideAPI["FS"];

export interface Pack {
  files: Record<string, Uint8Array<ArrayBuffer>>;
}

export function writeFile(fs: FileSystem, name: string, bytes: Uint8Array): void {
  const path = `${LIBRARY}/${name}`;
  fs.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  fs.writeFile(path, bytes, { canOwn: true });
}

export function install(fs: FileSystem, pack: Pack): void {
  for (const [name, bytes] of Object.entries(pack.files)) writeFile(fs, name, bytes);
}
