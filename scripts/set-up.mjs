// Lets `npm start` and `npm test` work on a fresh clone: installs what the lock file asks for, then builds.
import { execSync } from "node:child_process";
import { statSync } from "node:fs";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const run = (command) => execSync(command, { stdio: ["ignore", process.stderr, "inherit"] });

// An installed package has no sources, and is already built.
if (changedAt("src") > 0) {
  if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json"))
    run("npm ci --include=dev");
  run("npm run --silent build");
}
