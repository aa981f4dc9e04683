import { fieldRows } from "../api/fields.js";
import { recommendationRows } from "../api/recommendations.js";
import { ServerProcess, withServer } from "../api/server-process.js";
import { traversalRows } from "../api/traversal.js";
import { builtHome, runCommand } from "../built-home.js";
import type { Suite } from "../suite.js";

const READY = { seconds: 20, megabytes: 1500 };

export const run: Suite = async (context) => {
  const home = await builtHome(context);
  const credentials = JSON.parse((await runCommand(home, ["db", "credentials", "--json"])).stdout);
  const token = (await runCommand(home, ["token", "--role", "editor", "--subject", "bench"])).stdout.trim();

  const began = performance.now();
  return withServer(ServerProcess.horotone(home.env), async (server) => {
    await server.data({ query: "{ activeBuild { id } }" });
    const seconds = (performance.now() - began) / 1000;
    const peakMemoryMb = await server.megabytes("horotone_peak_memory_bytes");
    const met = seconds <= READY.seconds && peakMemoryMb <= READY.megabytes;
    return [
      { work: "Server ready", ours: seconds, unit: "s", peakMemoryMb, target: { text: "20 s, 1.5 GB", met } },
      ...(await traversalRows(server, context.cache, credentials)),
      ...(await recommendationRows(server)),
      {
        work: "Server's peak memory under those loads",
        ours: await server.megabytes("horotone_peak_memory_bytes"),
        unit: "MB",
      },
      ...(await fieldRows(server, token)),
    ];
  });
};
