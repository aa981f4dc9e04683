import { readFileSync } from "node:fs";
import { cached } from "../core/cached.js";
import { HorotoneError } from "../core/errors.js";
import { packagePath } from "../core/package-path.js";

/** A kernel's memory. It can be posted to a worker thread, which then shares it. */
export interface KernelMemory {
  readonly buffer: SharedArrayBuffer;
}

// Node has WebAssembly, but TypeScript describes it only in its library for browsers.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: unknown };
  Memory: new (limits: { initial: number; maximum: number; shared: true }) => KernelMemory;
};

const PAGE_BYTES = 65_536;
const MAX_BYTES = 2 ** 32;
const CACHE_LINE_BYTES = 64;

const modules = new Map<string, object>();

/** Starts `src/kernels/<name>.ts` on `memory`. `imports` gives what it declares, in its own file or in `lib/job.ts`. */
export function startKernel<Exports>(name: string, memory: KernelMemory, imports: object = {}): Exports {
  const path = packagePath(`dist/kernels/${name}.wasm`);
  const module = cached(modules, name, () => new WebAssembly.Module(readFileSync(path)));
  return new WebAssembly.Instance(module, { env: { memory }, [name]: imports, job: imports })
    .exports as Exports;
}

/** Makes a zeroed memory with a region of each given size in bytes. Every region starts on a cache line. */
export function allocateRegions<Name extends string>(
  sizes: Record<Name, number>,
): { memory: KernelMemory; addresses: Record<Name, number> } {
  const addresses = {} as Record<Name, number>;
  let end = 0;
  for (const name of Object.keys(sizes) as Name[]) {
    addresses[name] = end;
    end += Math.ceil(sizes[name] / CACHE_LINE_BYTES) * CACHE_LINE_BYTES;
  }
  if (end > MAX_BYTES) {
    const needed = (end / 2 ** 30).toFixed(1);
    throw new HorotoneError(
      "BAD_CONFIGURATION",
      `This needs ${needed} GiB of working memory and the limit is 4 GiB. Use a lower rank or fewer links.`,
    );
  }
  const pages = Math.max(1, Math.ceil(end / PAGE_BYTES));
  return { memory: new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true }), addresses };
}
