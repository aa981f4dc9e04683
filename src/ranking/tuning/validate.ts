import type { Embedding } from "../../core/embedding.js";
import { HorotoneError } from "../../core/errors.js";
import { Graph } from "../../graph/graph.js";
import type { Links } from "../../core/links.js";
import type { Progress } from "../../core/progress.js";
import type { ByKind, RankedKind, RankerModel, RankerWeights } from "../../core/ranker-model.js";
import type { BuildSettings } from "../../core/settings/build.js";
import { embedGraph } from "../../embedding/embed-graph.js";
import { keptLinks } from "../../links/kept-links.js";
import { seededRandom } from "../../math/random.js";
import { shapedFor } from "../signals/soften.js";
import { evidenceTables, type RankerData } from "../signals/tables.js";
import { DEFAULT_WEIGHTS } from "../parameters.js";
import { chooseWeights } from "./choose-weights.js";
import {
  artistCases,
  groupCount,
  holdOutListeners,
  holdOutStations,
  type Case,
  type HoldOut,
} from "./hold-out.js";
import { relink } from "./relink.js";
import { trialsOf, type Trial } from "./trials.js";

const MAX_LISTENER_CASES = 2000;
const MAX_STATION_CASES = 800;
/** Fewer listeners or stations than this cannot tell one set of weights from another. */
const MIN_GROUPS = { listeners: 50, stations: 10 };
/** Vectors are trained a second time, without the hidden plays, only for builds of up to this many links. */
const MAX_LINKS_TO_RETRAIN = 1_000_000;
/** That training is short, since lists settle long before the hierarchy does. */
const TRAINING_STEPS = 1.5e6;
const [MIN_EPOCHS, MAX_EPOCHS] = [12, 25];
/** The standard errors by which a change must win. Stations are only stand-ins, and a weight in service should stay. */
const MARGINS = { listeners: 1, stations: 2.5, inService: 3.5 };

export interface Trained {
  evidence: RankerData;
  links: Links;
  embedding: Embedding;
}

function chooseHoldOut(evidence: RankerData, seed: number): HoldOut | undefined {
  const random = seededRandom(seed);
  const listeners = holdOutListeners(evidence, { maxCases: MAX_LISTENER_CASES, random });
  if (groupCount(listeners) >= MIN_GROUPS.listeners) return listeners;
  const stations = holdOutStations(evidence, { maxCases: MAX_STATION_CASES, random });
  return groupCount(stations) >= MIN_GROUPS.stations ? stations : undefined;
}

/** Vectors that have not seen the hidden plays, or undefined where those would cost too much or have no links. */
async function unleakedVectors(
  { rest }: HoldOut,
  linkCount: number,
  settings: BuildSettings,
  progress: Progress,
): Promise<Embedding | undefined> {
  if (linkCount > MAX_LINKS_TO_RETRAIN) return undefined;
  try {
    const { entities, linkSet } = relink(rest, settings);
    const epochs = Math.min(
      settings.epochs ?? MAX_EPOCHS,
      Math.max(MIN_EPOCHS, Math.ceil(TRAINING_STEPS / linkCount)),
    );
    const report: Progress = (_, done, total) => progress("Training for validation", done, total);
    return await embedGraph(
      { entities, linkSet, links: keptLinks(linkSet) },
      { ...settings, epochs },
      report,
    );
  } catch (error) {
    if (error instanceof HorotoneError && error.code === "NO_LINKS") return undefined;
    throw error;
  }
}

/** Picks the ranker's weights on a part of the build's own data that nothing in the trial was fitted to. */
export async function validate(
  { evidence, links, embedding }: Trained,
  inService: ByKind<RankerWeights> | undefined,
  settings: BuildSettings,
  progress: Progress,
): Promise<Pick<RankerModel, "weights" | "validationNdcg">> {
  const holdOut = chooseHoldOut(evidence, settings.seed);
  if (!holdOut) return { weights: DEFAULT_WEIGHTS, validationNdcg: null };
  const { entities } = evidence;
  const cases: ByKind<Case[]> = {
    Track: holdOut.kind === "Track" ? holdOut.cases : [],
    Artist: artistCases(holdOut),
  };
  const vectors = await unleakedVectors(holdOut, links.items.length, settings, progress);
  progress("Choosing weights", 0, 1);
  const tables = evidenceTables(
    holdOut.rest,
    new Set([...cases.Track, ...cases.Artist].flatMap(({ seeds }) => seeds)),
  );
  const graph = new Graph({ entities, links, embedding: vectors ?? embedding, registry: new Map() });

  const choose = (kind: RankedKind): { weights: RankerWeights; ndcg: number } => {
    const trialsUnder = (weights: RankerWeights): Trial[] => {
      const shaped = shapedFor(tables, { Track: weights, Artist: weights });
      // The build's own vectors have seen the answers, so without fresh ones closeness sits out and keeps its weight.
      const closeness = vectors ? weights.closeness : 0;
      return trialsOf({ graph, tables: shaped, kind, weights: { ...weights, closeness } }, cases[kind]);
    };
    const isEnough = groupCount({ ...holdOut, cases: cases[kind] }) >= MIN_GROUPS[holdOut.of];
    const margin = isEnough ? MARGINS[inService ? "inService" : holdOut.of] : Infinity;
    return chooseWeights(trialsUnder, (inService ?? DEFAULT_WEIGHTS)[kind], margin);
  };
  const chosen = { Track: choose("Track"), Artist: choose("Artist") };
  progress("Choosing weights", 1, 1);
  return {
    weights: { Track: chosen.Track.weights, Artist: chosen.Artist.weights },
    validationNdcg: chosen[holdOut.kind].ndcg,
  };
}
