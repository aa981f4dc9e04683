import { existsSync } from "node:fs";
import type { Command } from "commander";
import { HorotoneError } from "../../core/errors.js";
import { action } from "../action.js";

export function register(program: Command): void {
  program
    .command("backup")
    .description("Save the editorial rules, the audit trail and the registry of keys")
    .argument("<file>", "The JSON file to write")
    .option("--force", "Replace the file if it exists")
    .action(
      action<{ force?: boolean }>(async ({ args: [file], flags, print, connect }) => {
        if (existsSync(file) && !flags.force) {
          throw new HorotoneError(
            "BAD_USER_INPUT",
            `${file} exists. Choose another name, or replace it with --force.`,
          );
        }
        const { countsText, writeBackup } = await import("../../store/backup.js");
        const saved = await writeBackup((await connect()).database, file);
        print({ file, ...saved }, (counts) => `Saved to ${file}: ${countsText(counts)}`);
      }),
    );
}
