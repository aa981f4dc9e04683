import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runBuild } from "../../../src/app/build/pipeline.js";
import { noProgress } from "../../../src/core/progress.js";
import { buildSettings } from "../../../src/core/settings/build.js";
import { scratchFolder } from "../../support/cli.js";
import { wipeDatabase } from "../../support/neo4j.js";
import { startTestServer, type Json, type TestServer } from "../../support/server.js";

const SCENES = {
  loud: ["Anvil", "Rivet", "Piston", "Pistons Live", "Möth"],
  soft: ["Willow", "Fern", "Clover", "Meadow", "Moth"],
};
export const HELD_OUT = "Anvil Song 1";

export let server: TestServer;

/** Three stations for each scene, which spin three songs by each of its artists. `rewrite` changes rows of the inputs. */
export async function build({ withHeldOut = false, rewrite = (row: string) => row } = {}): Promise<string> {
  const spins = Object.entries(SCENES).flatMap(([scene, artists]) =>
    [0, 1, 2].flatMap((station) =>
      artists.flatMap((artist, at) =>
        [1, 2, 3].map(
          (song) =>
            `${scene}${station},${artist},${artist} Song ${song},${5 + ((7 * at + 11 * song + 5 * station) % 13) ** 2},30`,
        ),
      ),
    ),
  );
  const folder = scratchFolder();
  const file = (name: string, lines: string[]): string[] => {
    writeFileSync(join(folder, name), lines.map(rewrite).join("\n"));
    return [join(folder, name)];
  };
  const inputs = {
    spins: file("spins.csv", [
      "station,artist,title,spins,days",
      ...spins.filter((row) => withHeldOut || !row.includes(HELD_OUT)),
    ]),
    artists: file("artists.csv", ["artist,genre", "Anvil,Metal", "Rivet,Metal", "Willow,Folk", "Fern,Folk"]),
  };
  const settings = buildSettings.parse({ threads: 1, keepBuilds: 20 });
  const { id } = await runBuild(server.store, {
    inputs,
    sample: false,
    settings,
    workDirectory: folder,
    force: true,
    progress: noProgress,
    onIngested: () => {},
  });
  await server.serving.settle();
  return id;
}

export async function rollBack(buildId: string): Promise<void> {
  await server.store.activate(buildId);
  await server.serving.settle();
}

export const artist = async (name: string): Promise<Json> =>
  (await server.query(`{ artist(name: "${name}") { id name plays aliases blocked genre { name } genres } }`))
    .artist;
export const byId = async (id: string): Promise<Json> =>
  (
    await server.query(
      `{ entity(id: "${id}") { id plays blocked provisional ... on Track { artists { name } } } }`,
    )
  ).entity;

/** Sets `server` to one over a first build, in an empty database. */
export async function startOnScenes(): Promise<void> {
  await wipeDatabase();
  server = await startTestServer();
  await build();
}
