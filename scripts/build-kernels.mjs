// Compiles each AssemblyScript file directly in src/kernels, or just those named, to dist/kernels/<name>.wasm.
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";

const root = fileURLToPath(new URL("..", import.meta.url));
const entries = readdirSync(new URL("../src/kernels", import.meta.url)).filter((file) =>
  file.endsWith(".ts"),
);
const names = process.argv.length > 2 ? process.argv.slice(2) : entries.map((file) => basename(file, ".ts"));

// Kernels allocate nothing: they work in a shared memory that the caller lays out.
const flags = [
  ["--baseDir", root],
  ["-O3", "--noAssert"],
  ["--runtime", "stub"],
  ["--enable", "simd,threads"],
  ["--importMemory", "--sharedMemory", "--noExportMemory"],
  ["--initialMemory", "1", "--maximumMemory", "65536"],
  // One warns of 64-bit addresses and the other of passing vectors to JavaScript. No kernel does either.
  ["--disableWarning", "201", "--disableWarning", "112"],
].flat();

for (const name of names) {
  const files = [`src/kernels/${name}.ts`, "--outFile", `dist/kernels/${name}.wasm`];
  const { error } = await asc.main([...files, ...flags], { stderr: process.stderr });
  if (error) process.exitCode = 1;
}
