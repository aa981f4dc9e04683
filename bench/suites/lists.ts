import type { Counts } from "../../src/core/counts.js";
import { noProgress } from "../../src/core/progress.js";
import { estimateLinks } from "../../src/links/estimate-links.js";
import { listenerCounts } from "../../src/links/histories.js";
import { trainModels } from "../../src/ranking/fit-ranker.js";
import { readData, SETTINGS } from "../quality/contest.js";
import { fitKept, listFaults, readEverything, type Radio } from "../quality/faults.js";
import type { Suite } from "../suite.js";

async function built(counts: Counts): Promise<Radio> {
  const data = { ...counts, linkSet: estimateLinks(counts, SETTINGS) };
  return { ...(await trainModels(data, { ...SETTINGS, cmfRank: 0 }, noProgress)), counts };
}

/** Faults of single lists that averages hide, over the 1,000 most played artists of the real radio data. */
export const run: Suite = async (context) => {
  if (context.scale !== "real") return [];
  const radio = await built(
    await readData(context, { spins: ["siriusxm/spins"], artists: ["artist-genres"] }),
  );
  const all = await built(await readEverything(context));
  const { outOfSeason, takenOver, survival } = listFaults(radio);
  const kept = fitKept(radio, all, listenerCounts(all.counts.entities, all.counts.listeners));
  const share = (work: string, ours: number, least: number) => ({
    work,
    ours: 100 * ours,
    unit: "%",
    target: { text: `${100 * least}%`, met: ours >= least },
  });
  return [
    {
      work: "Lists with a seasonal or stopped track in the top ten",
      ours: outOfSeason.length,
      unit: "lists",
    },
    { work: "Lists taken over by a minor station", ours: takenOver.length, unit: "lists" },
    share("Of the top ten, what survives a dislike of another of them", survival, 0.8),
    share("Fit to the seed's formats, kept when 5 to 12 listeners are added", kept, 0.9),
  ];
};
