// Builds dist: the SIMD kernels, the server, GraphiQL and the console. It does nothing if no source has changed.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { globSync } from "tinyglobby";

const STAMP = "dist/.sources";

function sourceHash() {
  const digest = createHash("sha256");
  for (const file of globSync([
    "src/**",
    "scripts/**",
    "schema.graphql",
    "package.json",
    "tsconfig.json",
  ]).sort()) {
    digest.update(file).update(readFileSync(file));
  }
  return digest.digest("hex");
}

if (!existsSync(STAMP) || readFileSync(STAMP, "utf8") !== sourceHash()) {
  console.error("Compiling horotone");
  rmSync("dist", { recursive: true, force: true });
  for (const step of [
    "tsc",
    ...["build-kernels", "copy-graphiql", "build-console"].map((name) => `node scripts/${name}.mjs`),
  ]) {
    execSync(step, { stdio: ["ignore", process.stderr, "inherit"] });
  }
  chmodSync("dist/cli/main.js", 0o755);
  writeFileSync(STAMP, sourceHash());
}
