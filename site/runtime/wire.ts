// Reads what `kit/wire.py` writes. Arrays are views on the buffer, never copies.

const ARRAYS = { float32: Float32Array, int32: Int32Array, uint8: Uint8Array };
type Pointer = [kind: keyof typeof ARRAYS, offset: number, length: number];

export function decode<T>(buffer: ArrayBuffer): T {
  const headerLength = new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, 4, headerLength));
  return JSON.parse(header, (_, value) => {
    if (!value?.$array) return value;
    const [kind, offset, length]: Pointer = value.$array;
    return new ARRAYS[kind](buffer, 4 + headerLength + offset, length);
  });
}

export function gunzip(stream: ReadableStream<BufferSource>): ReadableStream<Uint8Array> {
  return stream.pipeThrough(new DecompressionStream("gzip"));
}

/** Not by way of `Response`, which would hide why the stream failed. */
export async function bytesOf(stream: ReadableStream): Promise<ArrayBuffer> {
  const chunks: Uint8Array[] = [];
  await stream.pipeTo(new WritableStream({ write: (chunk) => void chunks.push(chunk) }));
  const bytes = new Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0));
  let filled = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, filled);
    filled += chunk.length;
  }
  return bytes.buffer;
}
