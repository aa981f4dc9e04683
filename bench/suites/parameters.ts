import { noProgress } from "../../src/core/progress.js";
import type { RankedKind } from "../../src/core/ranker-model.js";
import { estimateLinks } from "../../src/links/estimate-links.js";
import { listenerCounts } from "../../src/links/histories.js";
import { seededRandom } from "../../src/math/random.js";
import { trainModels, type TrainedModels } from "../../src/ranking/fit-ranker.js";
import { PARAMETERS, type Parameters } from "../../src/ranking/parameters.js";
import { createRecommenders } from "../../src/ranking/recommenders.js";
import { evidenceTables, type RankerData } from "../../src/ranking/signals/tables.js";
import { holdOutListeners, type Case } from "../../src/ranking/validation/hold-out.js";
import { relink } from "../../src/ranking/validation/relink.js";
import { readData, score, servedLists, SETTINGS } from "../quality/contest.js";
import { fitKept, listFaults, readEverything } from "../quality/faults.js";
import { LISTENER_SETS, TEST_SEED } from "../quality/listeners.js";
import { audienceFit, SPIN_BANDS, transferCases } from "../quality/radio.js";
import type { BenchRow, Suite } from "../suite.js";

/** The value at which each constant does nothing. The two that only a dial or an editor brings into play are not here. */
const REMOVED: Partial<Parameters> = {
  priorEvidence: 0,
  airplayDiscount: 0,
  genreVote: 0,
  ownVote: 0,
  closenessVote: 0,
  closenessFalloff: 0,
  artistSoftening: 1,
  ownShare: 1,
  quotaFloor: 1,
  tasteCosine: -1,
  kinship: 0,
  changeOdds: 0,
  dislikeReach: 1e6,
};

function under(trained: TrainedModels, parameters: Parameters): TrainedModels {
  const { evidence } = trained;
  const ranker = { ...trained.ranker, tables: evidenceTables(evidence, evidence.audience, parameters) };
  return {
    ...trained,
    recommenders: createRecommenders({ entities: evidence.entities, ranker }, parameters),
  };
}

/** What each of the ranker's constants is worth: the figures on the validation parts, and the faults, without it. */
export const run: Suite = async (context) => {
  if (context.scale !== "real") return [];
  const train = (data: RankerData): Promise<TrainedModels> =>
    trainModels(data, { ...SETTINGS, cmfRank: 0 }, noProgress);
  const linked = async (reading: ReturnType<typeof readData>) => ({
    ...(await reading),
    linkSet: estimateLinks(await reading, SETTINGS),
  });
  const parts: { name: string; trained: TrainedModels; kind: RankedKind; cases: Case[] }[] = [];
  for (const [name, inputs] of Object.entries(LISTENER_SETS)) {
    const terms = (seed: number) => ({ maxCases: Infinity, random: seededRandom(seed) });
    const test = holdOutListeners(await linked(readData(context, inputs)), terms(TEST_SEED));
    const { rest, kind, cases } = holdOutListeners(test.rest, terms(TEST_SEED + 1));
    parts.push({ name, trained: await train(relink(rest, SETTINGS)), kind, cases });
  }
  const spins = await linked(readData(context, { spins: ["siriusxm/spins"], artists: ["artist-genres"] }));
  const everything = await linked(readEverything(context));
  const [radio, all] = [await train(spins), await train(everything)];
  const { validation } = transferCases(spins, await readData(context, LISTENER_SETS["lastfm-artists"]));
  parts.push({ name: "radio to listeners", trained: radio, kind: "Artist", cases: validation });
  const listeners = listenerCounts(everything.entities, everything.listeners);

  return [{}, ...Object.entries(REMOVED).map(([name, value]) => ({ [name]: value }))].flatMap(
    (change): BenchRow[] => {
      const parameters = { ...PARAMETERS, ...change };
      const row = (work: string, ours: number, unit: string): BenchRow => ({
        work: `Without ${Object.keys(change)[0] ?? "any change"}: ${work}`,
        ours,
        unit,
      });
      const alone = { ...under(radio, parameters), counts: spins };
      const { outOfSeason, takenOver, survival } = listFaults(alone);
      return [
        ...parts.map(({ name, trained, kind, cases }) =>
          row(name, score(servedLists(under(trained, parameters), "default", kind, cases), cases), "nDCG@10"),
        ),
        ...audienceFit(alone, validation).map((fit, band) =>
          row(`one artist with ${SPIN_BANDS[band]} spins or more`, fit, "cosine"),
        ),
        row("out of season", outOfSeason.length, "lists"),
        row("taken over", takenOver.length, "lists"),
        row("survives a dislike", 100 * survival, "%"),
        row(
          "fit kept",
          100 * fitKept(alone, { ...under(all, parameters), counts: everything }, listeners),
          "%",
        ),
      ];
    },
  );
};
