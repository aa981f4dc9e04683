import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect, it } from "vitest";
import { hasEnded } from "../../src/store/processes.js";

/** A killed process frees its memory before its ports, so much memory leaves a gap between the two. */
const HOLDER = `
  globalThis.held = Buffer.alloc(200e6, 1);
  const server = require("node:net").createServer().listen(0, "127.0.0.1", () => console.log(String(server.address().port)));
`;

it("counts a killed process as ended only once its port is free", { repeats: 7 }, async () => {
  const holder = spawn(process.execPath, ["-e", HOLDER]);
  const port = Number(String(await once(holder.stdout, "data")));
  expect(await hasEnded(holder.pid!)).toBe(false);
  holder.kill("SIGKILL");
  while (!(await hasEnded(holder.pid!)));
  const successor = createServer().listen(port, "127.0.0.1");
  await expect(once(successor, "listening")).resolves.toEqual([]);
  successor.close();
});
