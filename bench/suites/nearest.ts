import { databaseSettings } from "../../src/core/settings/database.js";
import { pointsOfKind } from "../../src/graph/nearest.js";
import { openStore } from "../../src/store/open-store.js";
import { builtHome } from "../built-home.js";
import { neighbourRows } from "../geometry/neighbours.js";
import type { Suite } from "../suite.js";

/** Nearest tracks among the vectors of the build at this scale. The targets apply at paper scale. */
export const run: Suite = async (context) => {
  const { home } = await builtHome(context);
  const store = await openStore({ ...databaseSettings.parse({}), home }, console.error);
  const points = await store.readPoints((await store.state()).activeBuildId!).finally(() => store.close());
  const tracks = pointsOfKind(points, "Track");
  return neighbourRows(context, tracks, { "a track": tracks, "an artist": pointsOfKind(points, "Artist") });
};
