import type { Command } from "commander";
import { z } from "zod";
import { HorotoneError } from "../../core/errors.js";
import { action } from "../action.js";

const SECONDS_PER_HOUR = 60 * 60;
const MAX_HOURS = 366 * 24;

export function register(program: Command): void {
  program
    .command("token")
    .description("Print a bearer token for the API")
    .requiredOption("--role <roles...>", "editor, service or listener")
    .requiredOption("--subject <name>", "Who holds it: the author of its edits, or a listener's key")
    .option("--hours <number>", "How long it lasts", "24")
    .action(
      action(async ({ flags, config, print }) => {
        const { createAccess, ROLES } = await import("../../app/serving/access.js");
        const parsed = z
          .object({
            role: z.array(z.enum(ROLES)),
            subject: z.string().trim().min(1).max(200),
            hours: z.coerce.number().positive().max(MAX_HOURS),
          })
          .safeParse(flags);
        if (!parsed.success) {
          const problems = parsed.error.issues.map(({ path, message }) => `--${String(path[0])}: ${message}`);
          throw new HorotoneError("BAD_USER_INPUT", problems.join("\n"));
        }
        const { role: roles, subject, hours } = parsed.data;
        const token = await createAccess(config).issue(
          { subject, roles },
          Math.ceil(hours * SECONDS_PER_HOUR),
        );
        print({ token }, () => token);
      }),
    );
}
