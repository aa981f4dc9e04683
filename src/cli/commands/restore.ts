import type { Command } from "commander";
import { action } from "../action.js";

export function register(program: Command): void {
  program
    .command("restore")
    .description("Add a backup's rules, audit trail and keys to the database; nothing is removed")
    .argument("<file>", "A file that `horotone backup` wrote")
    .action(
      action(async ({ args: [file], print, connect }) => {
        const { countsText, readBackup, restoreBackup } = await import("../../store/backup.js");
        const backup = await readBackup(file);
        print(
          await restoreBackup((await connect()).database, backup),
          (added) => `Added ${countsText(added)}`,
        );
      }),
    );
}
