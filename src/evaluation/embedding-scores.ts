import type { Embedding } from "../core/embedding.js";
import { kindRange } from "../core/entities.js";
import type { Progress } from "../core/progress.js";
import { rowOf, transpose, type Rows } from "../core/rows.js";
import type { TrainingSettings } from "../core/settings/training.js";
import { embedGraph } from "../embedding/embed-graph.js";
import type { Evidence } from "../embedding/evidence.js";
import { targetRows } from "../embedding/link-rows.js";
import { readPairs } from "../embedding/pairs-file.js";
import { scoreLinks, type RankingScore } from "../embedding/reconstruction.js";
import { readWord2vec } from "../embedding/word2vec-file.js";
import { seededRandom } from "../math/random.js";
import { keepEntries } from "../ranking/validation/keep-entries.js";

export interface EmbeddingScores {
  reconstruction: RankingScore;
  /** Null where no link was held out. */
  linkPrediction: RankingScore | null;
}

const HIDDEN_LINK_SHARE = 0.1;
const SAMPLED_CHILDREN = 5000;

/** How well a graph's vectors rank each entity's parents, and how well vectors trained without a tenth of the links rank those. */
export async function scoreGraphEmbedding(
  evidence: Evidence,
  embedding: Embedding,
  settings: TrainingSettings,
  progress: Progress,
): Promise<EmbeddingScores> {
  const { entities, links } = evidence;
  const count = entities.keys.length;
  const options = {
    sample: SAMPLED_CHILDREN,
    seed: settings.seed,
    rivals: kindRange(entities, "Track").start,
  };
  const parents = transpose(links, count);
  const reconstruction = scoreLinks(embedding, parents, options);

  // Both ends keep a link, or they would be placed from the very evidence that is hidden.
  const degrees = new Uint32Array(count).map(
    (_, entity) => rowOf(parents, entity).length + rowOf(links, entity).length,
  );
  const random = seededRandom(settings.seed);
  const hidden = keepEntries(links, (at, parent) => {
    const child = links.items[at];
    if (random() >= HIDDEN_LINK_SHARE || degrees[parent] < 2 || degrees[child] < 2) return false;
    degrees[parent]--;
    degrees[child]--;
    return true;
  });
  if (hidden.items.length === 0) return { reconstruction, linkPrediction: null };
  const isHidden = new Set(hidden.positions);
  const { positions, ...rows } = keepEntries(links, (at) => !isHidden.has(at));
  const rest = { ...rows, scores: Float64Array.from(positions, (at) => links.scores[at]) };
  const retrained = await embedGraph({ ...evidence, links: rest }, settings, progress);
  const linkPrediction = scoreLinks(retrained, transpose(hidden, count), {
    ...options,
    known: transpose(rest, count),
  });
  return { reconstruction, linkPrediction };
}

/** Scores a word2vec file on the pairs that it was trained on and, if given, on pairs that it was not. */
export async function scoreVectorFile(paths: {
  vectors: string;
  pairs: string;
  heldOut?: string;
}): Promise<EmbeddingScores> {
  const { names, embedding } = await readWord2vec(paths.vectors);
  const read = async (path: string): Promise<Rows> =>
    targetRows([await readPairs(path, names)], names.length);
  const known = await read(paths.pairs);
  return {
    reconstruction: scoreLinks(embedding, known),
    linkPrediction:
      paths.heldOut === undefined ? null : scoreLinks(embedding, await read(paths.heldOut), { known }),
  };
}
