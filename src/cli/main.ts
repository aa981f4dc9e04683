#!/usr/bin/env node
import { readdirSync, readFileSync } from "node:fs";
import { Command } from "commander";
import { HorotoneError } from "../core/errors.js";
import { packagePath } from "../core/package-path.js";

const { version, description } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as {
  version: string;
  description: string;
};

const program = new Command("horotone")
  .version(version)
  .description(description)
  .option("--json", "Print the result as JSON")
  .option("--home <folder>", "Folder that holds all local state (default: .horotone)")
  .option("--config <file>", "JSON file of settings (default: horotone.config.json, if there is one)")
  .configureHelp({ showGlobalOptions: true });

// Each file of `commands` registers one command, and imports what is slow to load only when it runs.
for (const file of readdirSync(new URL("commands", import.meta.url)).filter((name) => name.endsWith(".js"))) {
  const { register } = (await import(`./commands/${file}`)) as { register: (program: Command) => void };
  register(program);
}

// A reader that has seen enough, such as `head`, closes the pipe.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  // A refusal by the system, such as a full disk or a port in use, names its own cause.
  if (!(error instanceof HorotoneError || (error instanceof Error && "syscall" in error))) throw error;
  process.stderr.write(`error: ${error.message}\n`);
  process.exitCode = 1;
}

// The Neo4j driver cannot close a connection whose greeting got no reply, and that would keep the process alive.
process.stdout.write("", () => process.stderr.write("", () => setTimeout(() => process.exit(), 100).unref()));
