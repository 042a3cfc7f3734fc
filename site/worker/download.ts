import type { Downloads } from "../runtime/protocol";
import { keepSoon } from "./keep";

export type Progress = (loaded: number, total: number) => void;

/** Fetch the named files at once, and report their joint progress about 20 times. */
export function download(downloads: Downloads, names: string[], progress: Progress, keepAfter = 0) {
  const total = names.reduce((sum, name) => sum + downloads[name].bytes, 0);
  let loaded = 0;
  let reported = 0;
  progress(0, total);
  return names.map(async (name) => {
    const response = await fetch(downloads[name].url);
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    let received = 0;
    return response.body.pipeThrough(
      new TransformStream<Uint8Array<ArrayBuffer>, BufferSource>({
        transform(chunk, stream) {
          chunks.push(chunk);
          received += chunk.length;
          loaded += chunk.length;
          if (loaded === total || loaded - reported > total / 20) {
            reported = loaded;
            progress(loaded, total);
          }
          stream.enqueue(chunk);
        },
        flush() {
          if (received !== downloads[name].bytes) throw new Error("the file was cut short");
          keepSoon(downloads[name].url, chunks, keepAfter);
        },
      }),
    );
  });
}
