import { fileURLToPath } from "node:url";

/** The absolute path of a file shipped in the package, such as `cypher/read/state.cypher` or `dist/kernels/train.wasm`. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../../${relative}`, import.meta.url));
}
