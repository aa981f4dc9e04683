import type { Command } from "commander";
import { action } from "../action.js";
import { serveUntilStopped, withServerSettings } from "../serve-options.js";

export function register(program: Command): void {
  withServerSettings(program.command("serve"))
    .description("Serve the GraphQL API and the console")
    .action(action((invocation) => serveUntilStopped(invocation)));
}
