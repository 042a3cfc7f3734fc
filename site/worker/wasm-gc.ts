// On iOS and iPadOS 18, WebAssembly's garbage-collected types crash the tab (Pyodide's issues 5428
// and 5670). Pyodide has two small modules that use them, and JavaScript for where they do not compile.
// A worker cannot tell an iPad from a Mac, so all of WebKit gets the JavaScript.

const EXPORTS = /trampoline_call|JsvError_Check/;
const LARGEST = 1000; // bytes

function refuseIfListed(bytes: AllowSharedBufferSource): void {
  if (bytes.byteLength < LARGEST && EXPORTS.test(new TextDecoder().decode(bytes)))
    throw new WebAssembly.CompileError("wasm-gc is not safe here");
}

/** Call before Pyodide is imported. */
export function avoidInWebKit(): void {
  if (!/AppleWebKit\/6/.test(navigator.userAgent)) return; // Chromium says 537
  const { compile, Module } = WebAssembly;
  WebAssembly.compile = async (bytes) => {
    refuseIfListed(bytes);
    return compile(bytes);
  };
  WebAssembly.Module = new Proxy(Module, {
    construct(_, [bytes]) {
      refuseIfListed(bytes);
      return new Module(bytes);
    },
  });
}
