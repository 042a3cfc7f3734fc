// Prints as JSON the rows of the Parquet file on standard input, whose pages are gzipped.
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { parquetReadObjects } from "hyparquet";

const rows = await parquetReadObjects({
  file: new Uint8Array(await buffer(process.stdin)).buffer,
  compressors: { GZIP: (page) => gunzipSync(page) },
});
console.log(
  JSON.stringify(rows, (_, value) => (typeof value === "bigint" ? Number(value) : value)),
);
