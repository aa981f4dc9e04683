import { evidenceOf } from "../../src/embedding/evidence.js";
import { Graph } from "../../src/graph/graph.js";
import { linkSettings } from "../../src/core/settings/links.js";
import { trainingSettings, type TrainingSettings } from "../../src/core/settings/training.js";
import { embedGraph } from "../../src/embedding/embed-graph.js";
import { estimateLinks } from "../../src/links/estimate-links.js";
import { keptLinks } from "../../src/links/kept-links.js";
import { seededRandom } from "../../src/math/random.js";
import { makeCounts, type CountRow } from "../links/make-counts.js";

export const STYLES = ["blues", "disco", "folk", "metal", "salsa", "techno"];

/** Simulated spins: each style has four stations, which play its 20 artists' 200 tracks. Every name begins with its style. */
export function simulatedSpins(): CountRow[] {
  const random = seededRandom(1);
  return STYLES.flatMap((style) =>
    Array.from({ length: 800 }, (_, at): CountRow => {
      const [station, track] = [at % 4, at >> 2];
      return [
        `${style} station ${station}`,
        `${style} artist ${track % 20}`,
        `${style} track ${track}`,
        Math.ceil(60 * random() ** 4),
        28,
      ];
    }),
  );
}

/** Links and vectors for some spins, setting out from `previous` if there is one. */
export async function embedded(
  spins: CountRow[],
  { previous, ...settings }: Partial<TrainingSettings> & { previous?: Graph } = {},
): Promise<Graph> {
  const formats = Object.fromEntries(
    STYLES.map((style) => [style, [0, 1, 2, 3].map((station) => `${style} station ${station}`)]),
  );
  const counts = makeCounts({ spins, formats });
  const { entities } = counts;
  const linkSet = estimateLinks(counts, linkSettings.parse({}));
  const links = keptLinks(linkSet);
  const warmStart = previous && {
    ...previous.data,
    plays: previous.data.entities.plays,
    from: Int32Array.from(entities.keys, (key) => previous.data.entities.keys.indexOf(key)),
  };
  const embedding = await embedGraph(
    { ...evidenceOf({ ...counts, links, linkSet }, linkSettings.parse({})), warmStart },
    trainingSettings.parse({ threads: 1, ...settings }),
  );
  return new Graph({ entities, links, embedding, registry: new Map() });
}
