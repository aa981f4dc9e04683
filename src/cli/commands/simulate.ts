import type { Command } from "commander";
import { HorotoneError } from "../../core/errors.js";
import { simulationOptions, type SimulationOptions } from "../../simulate/sizes.js";
import { action } from "../action.js";
import { flagName } from "../config.js";
import { withSettings } from "../options.js";

/** These describe one run and are no settings, so they come from flags alone. */
function optionsOf(flags: Record<string, unknown>): SimulationOptions {
  const keys = Object.keys(simulationOptions.shape).filter((key) => flags[key] !== undefined);
  const parsed = simulationOptions.safeParse(
    Object.fromEntries(keys.map((key) => [key, key === "scale" ? flags[key] : Number(flags[key])])),
  );
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(
    ({ path, message }) =>
      `${flagName(String(path[0]))} is ${JSON.stringify(flags[String(path[0])])}: ${message}`,
  );
  throw new HorotoneError("BAD_USER_INPUT", problems.join("\n"));
}

export function register(program: Command): void {
  const command = program
    .command("simulate")
    .description("Write simulated logs and catalogues with planted genres and heavy tails, at any size")
    .requiredOption("--out <folder>", "Where to write them");
  withSettings(command, simulationOptions).action(
    action<{ out: string }>(async ({ flags, progress, print }) => {
      const { simulate } = await import("../../simulate/simulate.js");
      const inputs = await simulate({ out: flags.out, ...optionsOf(flags) }, progress);
      const options = Object.entries(inputs).map(
        ([input, [path]]) => `${flagName(input)} ${/^[\w./-]+$/.test(path) ? path : JSON.stringify(path)}`,
      );
      print(
        { simulated: true, inputs },
        () => `Wrote simulated inputs. Build from them with:\nhorotone build ${options.join(" ")}`,
      );
    }),
  );
}
