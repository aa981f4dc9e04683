import type { BuildLinks } from "../core/build.js";
import { kindOf, kindRange } from "../core/entities.js";
import { LINK_KIND_NAMES, LINK_KINDS, type LinkKind } from "../core/kinds.js";
import { Outcome, type JudgedRows, type LinkSet, type StationFit } from "../core/links.js";
import { rowOf } from "../core/rows.js";
import { modelOf, priorOf } from "../links/models.js";
import { countOutcome } from "../links/prune.js";

/** All of one parent's links of one kind, as parallel lists for a statement of cypher/write/links. */
export interface LinkRow extends Partial<StationFit> {
  parent: number;
  children: number[];
  threshold?: number;
  scores?: number[];
  /** For links with a posterior of their own. */
  hits?: number[];
  exposure?: number[];
  alphas?: number[];
  betas?: number[];
  /** For links that sum tracks, a list of those tracks for each. */
  trackKeys?: string[][];
  trackScores?: number[][];
  trackAlphas?: number[][];
  trackBetas?: number[][];
}

function positions(
  { offsets, outcomes }: JudgedRows,
  parent: number,
  wanted: (outcome: number) => boolean,
): number[] {
  const found: number[] = [];
  for (let at = offsets[parent]; at < offsets[parent + 1]; at++) if (wanted(outcomes[at])) found.push(at);
  return found;
}

const isLinked = (outcome: number): boolean => outcome === Outcome.linked;

function pick(column: ArrayLike<number>, at: number[]): number[] {
  return at.map((position) => column[position]);
}

function posteriors(
  { candidates }: LinkSet,
  fit: StationFit,
  at: number[],
): { alphas: number[]; betas: number[] } {
  const model = modelOf(fit.source);
  const prior = priorOf(fit);
  const beliefs = at.map((position) =>
    model.posterior(prior, candidates.hits[position], candidates.exposure[position]),
  );
  return { alphas: beliefs.map(({ alpha }) => alpha), betas: beliefs.map(({ beta }) => beta) };
}

function catalogueRow({ linkSet: { catalogue } }: BuildLinks, parent: number): LinkRow {
  return { parent, children: pick(catalogue.items, positions(catalogue, parent, isLinked)) };
}

function posteriorRow({ entities, linkSet }: BuildLinks, parent: number, kind: LinkKind): LinkRow {
  const { candidates } = linkSet;
  const fit = linkSet.fits.get(parent);
  if (!fit) return { parent, children: [] };
  const linked = positions(candidates, parent, isLinked).filter(
    (at) => kindOf(entities, candidates.items[at]) === LINK_KINDS[kind].child,
  );
  return {
    ...fit,
    parent,
    threshold: fit.trackThreshold,
    children: pick(candidates.items, linked),
    hits: pick(candidates.hits, linked),
    exposure: pick(candidates.exposure, linked),
    scores: pick(candidates.scores, linked),
    ...posteriors(linkSet, fit, linked),
  };
}

function artistSumRow({ entities, linkSet }: BuildLinks, parent: number): LinkRow {
  const { candidates, artistSums } = linkSet;
  const fit = linkSet.fits.get(parent);
  if (!fit) return { parent, children: [] };
  const linked = positions(artistSums, parent, isLinked);
  const children = pick(artistSums.items, linked);
  const tracksOf = new Map(children.map((artist) => [artist, [] as number[]]));
  for (let at = candidates.offsets[parent]; at < candidates.offsets[parent + 1]; at++) {
    for (const artist of rowOf(entities.performers, candidates.items[at])) tracksOf.get(artist)?.push(at);
  }
  const summed = [...tracksOf.values()];
  const summedPosteriors = summed.map((tracks) => posteriors(linkSet, fit, tracks));
  return {
    ...fit,
    parent,
    threshold: fit.artistThreshold,
    children,
    scores: pick(artistSums.scores, linked),
    trackKeys: summed.map((tracks) => tracks.map((at) => entities.keys[candidates.items[at]])),
    trackScores: summed.map((tracks) => pick(candidates.scores, tracks)),
    trackAlphas: summedPosteriors.map(({ alphas }) => alphas),
    trackBetas: summedPosteriors.map(({ betas }) => betas),
  };
}

type RowMaker = (evidence: BuildLinks, parent: number, kind: LinkKind) => LinkRow;

/** For each kind of link, the statements of cypher/write/links that write it, and what makes their rows. */
const ROW_MAKERS: Record<LinkKind, Record<string, RowMaker>> = {
  INCLUDES_STATION: { "includes-station": catalogueRow },
  INCLUDES_ARTIST: { "includes-artist": catalogueRow },
  SPINS_TRACK: { "spins-track": posteriorRow },
  SPINS_ARTIST: { "spins-artist": artistSumRow },
  FEATURES_TRACK: { "features-track": posteriorRow },
  FEATURES_ARTIST: { "features-artist": artistSumRow, "features-artist-directly": posteriorRow },
};

interface LinkStatement {
  name: string;
  kind: LinkKind;
  rowFor: RowMaker;
}

export const LINK_STATEMENTS: LinkStatement[] = LINK_KIND_NAMES.flatMap((kind) =>
  Object.entries(ROW_MAKERS[kind]).map(([name, rowFor]) => ({ name, kind, rowFor })),
);

/** Every type of relationship that a build writes: its links, and the one from a track to its artists. */
export const RELATIONSHIP_TYPES: string[] = [...LINK_KIND_NAMES, "PERFORMED_BY"];

export function* linkRows(evidence: BuildLinks, { kind, rowFor }: LinkStatement): Generator<LinkRow> {
  const { start, end } = kindRange(evidence.entities, LINK_KINDS[kind].parent);
  for (let parent = start; parent < end; parent++) {
    const row = rowFor(evidence, parent, kind);
    if (row.children.length > 0) yield row;
  }
}

export function countLinked(linkSet: LinkSet): number {
  return countOutcome(linkSet, Outcome.linked);
}

/** One station's candidates that got no link, for cypher/write/rejected.cypher. */
export function rejectedRow({ candidates, artistSums }: LinkSet, parent: number): object {
  const rejected = positions(candidates, parent, (outcome) => !isLinked(outcome));
  const artists = positions(artistSums, parent, (outcome) => !isLinked(outcome));
  return {
    parent,
    children: pick(candidates.items, rejected),
    hits: pick(candidates.hits, rejected),
    exposure: pick(candidates.exposure, rejected),
    scores: pick(candidates.scores, rejected),
    artists: pick(artistSums.items, artists),
    artistScores: pick(artistSums.scores, artists),
    pruned: [candidates, artistSums].flatMap((rows) =>
      pick(
        rows.items,
        positions(rows, parent, (outcome) => outcome === Outcome.pruned),
      ),
    ),
  };
}
