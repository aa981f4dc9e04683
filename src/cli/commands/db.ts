import type { Command } from "commander";
import { HorotoneError } from "../../core/errors.js";
import { managedSettings } from "../../core/settings/database.js";
import type { ServerStatus } from "../../store/managed/server.js";
import { action, type Invocation } from "../action.js";
import type { Config } from "../config.js";
import { withSettings } from "../options.js";

async function managedServer(config: Config): Promise<typeof import("../../store/managed/server.js")> {
  if (config.neo4jUri !== undefined) {
    const message = "NEO4J_URI is set, so Horotone uses that server. Unset it to work with the managed one.";
    throw new HorotoneError("BAD_CONFIGURATION", message);
  }
  return import("../../store/managed/server.js");
}

function statusText({ running, displaced, pid, uri, version, folder }: ServerStatus): string {
  if (displaced)
    return `Neo4j ${version} is running (pid ${pid}), but its home has been moved or deleted. Run \`horotone db stop\` or \`horotone db start\`.`;
  return running
    ? `Neo4j ${version} is running at ${uri} (pid ${pid}), with its data in ${folder}`
    : "Neo4j is stopped";
}

async function printStatus({ config, print }: Invocation<object>): Promise<void> {
  const { serverStatus } = await managedServer(config);
  print(await serverStatus(config.home), statusText);
}

export function register(program: Command): void {
  const db = program.command("db").description("Control the managed local Neo4j");

  withSettings(db.command("start"), managedSettings)
    .description("Start it, installing it on first use")
    .action(
      action(async (invocation) => {
        await managedServer(invocation.config);
        await invocation.connect();
        await printStatus(invocation);
      }),
    );

  db.command("stop")
    .description("Stop it cleanly")
    .action(
      action(async (invocation) => {
        const { stopServer } = await managedServer(invocation.config);
        await stopServer(invocation.config.home);
        await printStatus(invocation);
      }),
    );

  db.command("status").description("Say whether it is running, and where").action(action(printStatus));

  db.command("credentials")
    .description("Print what a Bolt client needs, starting the server if need be")
    .action(
      action(async ({ config, note, print }) => {
        const { startServer } = await managedServer(config);
        print(await startServer(config, note), (credentials) =>
          Object.entries(credentials)
            .map(([name, value]) => `NEO4J_${name.toUpperCase()}=${value}`)
            .join("\n"),
        );
      }),
    );
}
