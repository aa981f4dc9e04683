import { setFlagsFromString } from "node:v8";
import type { Command } from "commander";
import { accessSettings } from "../core/settings/access.js";
import { experimentSettings } from "../core/settings/experiment.js";
import { serverSettings } from "../core/settings/server.js";
import type { Invocation } from "./action.js";
import { withSettings } from "./options.js";

const STOP_SIGNALS = ["SIGTERM", "SIGINT"] as const;

/**
 * Left alone, V8 lets garbage grow to three times a large build, and every minor collection slows down with it. It
 * also allocates all of a list's objects as long-lived, once it has seen the cached ones survive.
 */
const HEAP_FLAGS = ["--heap-growing-percent=75", "--no-allocation-site-pretenuring"];

/** Gives a command the flags that a server reads. */
export function withServerSettings(command: Command): Command {
  return withSettings(command, serverSettings, accessSettings, experimentSettings);
}

/** Resolves at the first signal. A second one then ends the process at once, as usual. */
function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      for (const signal of STOP_SIGNALS) process.off(signal, stop);
      resolve();
    };
    for (const signal of STOP_SIGNALS) process.on(signal, stop);
  });
}

/** Serves until SIGTERM or SIGINT, then drains. `onReady` gets the server's origin, and replaces printing it. */
export async function serveUntilStopped(
  { config, store, print }: Invocation<object>,
  onReady?: (url: string) => void,
): Promise<void> {
  for (const flag of HEAP_FLAGS) setFlagsFromString(flag);
  const [opened, { startServer }] = await Promise.all([store(), import("../api/server/start.js")]);
  const server = await startServer(opened, config);
  const stopped = stopSignal();
  if (onReady) onReady(server.url);
  else print({ url: server.url }, ({ url }) => `Console  ${url}/\nGraphQL  ${url}/graphql`);
  await stopped;
  await server.close();
}
