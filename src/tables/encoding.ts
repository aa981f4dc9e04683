import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";

interface Chardetng {
  memory: { buffer: ArrayBuffer };
  __wbindgen_malloc(length: number): number;
  encodingdetector_new(): number;
  encodingdetector_feed(detector: number, bytes: number, length: number, isLast: number): number;
  encodingdetector_guess(result: number, detector: number, domain: 0, length: 0, mayBeUtf8: 0): void;
}

declare const WebAssembly: {
  instantiate(bytes: Buffer, imports: object): Promise<{ instance: { exports: Chardetng } }>;
};

/**
 * Asks chardetng, the detector of Firefox, for the encoding of text that is not Unicode. Its package imports its
 * WebAssembly in a way that Node 20 allows only behind a flag, so the module is called directly.
 */
export async function detectEncoding(blocks: AsyncIterable<Buffer>): Promise<string> {
  const path = createRequire(import.meta.url).resolve("chardetng-wasm/dist/chardetng_wasm_bg.wasm");
  const imports = { "./chardetng_wasm_bg.js": { __wbindgen_throw: () => {} } };
  const wasm = (await WebAssembly.instantiate(await readFile(path), imports)).instance.exports;
  const detector = wasm.encodingdetector_new();
  for await (const block of blocks) {
    const at = wasm.__wbindgen_malloc(block.length);
    Buffer.from(wasm.memory.buffer).set(block, at);
    wasm.encodingdetector_feed(detector, at, block.length, 0);
  }
  const result = wasm.__wbindgen_malloc(8);
  wasm.encodingdetector_guess(result, detector, 0, 0, 0);
  const memory = Buffer.from(wasm.memory.buffer);
  const start = memory.readUInt32LE(result);
  return memory.toString("latin1", start, start + memory.readUInt32LE(result + 4));
}
