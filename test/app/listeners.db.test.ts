import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { packagePath } from "../../src/core/package-path.js";
import { cliJson, scratchFolder, spawnCli } from "../support/cli.js";
import { neo4jEnvironment, openTestStore, wipeDatabase } from "../support/neo4j.js";
import { startTestServer } from "../support/server.js";

it("finds a listener by the name inside an export and by its file's, and does not build it twice", async () => {
  await wipeDatabase();
  const folder = join(scratchFolder(), "exports");
  mkdirSync(folder);
  const track = [{ artist: { "#text": "Low" }, name: "Words", date: { uts: "1704103200" } }];
  writeFileSync(
    join(folder, "di.json"),
    JSON.stringify({ recenttracks: { track, "@attr": { user: "diana" } } }),
  );
  writeFileSync(join(folder, "Follow.json"), '{"followerCount":1}');
  const inputs = ["--spins", packagePath("test/fixtures/reference/spins.csv"), "--listens", folder];
  const { id } = await cliJson(["build", ...inputs], neo4jEnvironment());

  const server = await startTestServer({}, await openTestStore());
  try {
    for (const key of ["diana", "di"]) {
      const query = "query($key: String!) { listenerHistory(key: $key) { entity { key } } }";
      const { listenerHistory } = await server.query(query, { key }, await server.token("listener", key));
      expect(listenerHistory).toEqual([{ entity: { key: "low/words" } }]);
    }
    const { child, output, ended } = spawnCli(
      ["start", ...inputs, "--port", "0", "--json"],
      neo4jEnvironment(),
    );
    await expect.poll(() => output.stdout, { timeout: 60_000 }).toContain("}\n");
    child.kill("SIGTERM");
    await ended;
    expect((await server.store.state()).activeBuildId).toBe(id);
  } finally {
    await server.close();
  }
});
