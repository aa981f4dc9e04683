import { cached } from "../core/cached.js";
import { vectorOf, type Embedding } from "../core/embedding.js";
import { kindOf, kindRange } from "../core/entities.js";
import type { Kind } from "../core/kinds.js";

import { rowOf, transpose, type Rows } from "../core/rows.js";
import { indexes } from "../math/arrays.js";
import { depth, distance, keepInsideBall, type Point } from "../math/ball.js";
import { percentile } from "../math/distributions.js";
import { seedFromText } from "../math/random.js";
import type { Evidence } from "./evidence.js";
import { Midpoint, placePoint, pointBeyond } from "./place.js";

/** An embedding in the making. `placed` is 1 for each entity that has its point. */
export interface Placement {
  embedding: Embedding;
  placed: Uint8Array;
}

/** Rows of entities that are tied together, and how strongly each pair is. */
interface Ties extends Rows {
  strength: (at: number) => number;
}

/** With nothing to tie it to the rest, an entity goes this deep, where it is nobody's neighbour. */
const ORPHAN_DEPTH = 12;
/** Single precision is coarse at that depth. */
const ORPHAN_TOLERANCE = 0.05;
/** A track's artist, or an artist's genre, counts as much as being this share of a station. */
const FACT_STRENGTH = 0.002;
const REACH_PERCENTILE = 90;
const REACH_SAMPLE = 200_000;
/** How far a format lies inwards of the midpoint of its stations. */
const FORMAT_INSET = 0.3;

/** Whether a point is that of an entity with no tie to the rest, which was placed at random and means nothing. */
export function isOrphan(point: Point): boolean {
  return Math.abs(depth(point) - ORPHAN_DEPTH) < ORPHAN_TOLERANCE;
}

/** The same ties, seen from both ends. */
function bothWays(ties: Ties, count: number): Ties[] {
  const { offsets, items, positions } = transpose(ties, count);
  return [ties, { offsets, items, strength: (at) => ties.strength(positions[at]) }];
}

/** Ties each candidate to its station by its share of that station's scores, since scores of two stations do not compare. */
function byShare({ offsets, items, scores }: Rows & { scores: Float64Array }): Ties {
  const shares = new Float32Array(items.length);
  for (let row = 0; row + 1 < offsets.length; row++) {
    let total = 0;
    for (let at = offsets[row]; at < offsets[row + 1]; at++) total += scores[at];
    for (let at = offsets[row]; at < offsets[row + 1]; at++)
      shares[at] = Math.max(scores[at] / total || 0, 1e-30);
  }
  return { offsets, items, strength: (at) => shares[at] };
}

/**
 * Sets each wanted entity that lacks a point at the midpoint of whatever ties it to those that have one: candidates
 * that missed the threshold or were pruned, performers and the catalogue. Each round reaches one tie farther, and
 * what no tie reaches stays at the origin. Returns the entities that lacked a point.
 */
export function centreOnTies(
  { embedding, placed }: Placement,
  { entities, linkSet }: Evidence,
  wanted: Uint32Array,
): Uint32Array {
  const lacking = wanted.filter((entity) => !placed[entity]);
  if (lacking.length === 0) return lacking;
  const facts = [entities.performers, linkSet.catalogue].map((rows) => ({
    ...rows,
    strength: () => FACT_STRENGTH,
  }));
  const ties = [byShare(linkSet.candidates), byShare(linkSet.artistSums), ...facts].flatMap((one) =>
    bothWays(one, placed.length),
  );
  const midpoint = new Midpoint(embedding.rank);
  const centre = (entity: number): boolean => {
    midpoint.clear();
    for (const { offsets, items, strength } of ties) {
      for (let at = offsets[entity]; at < offsets[entity + 1]; at++) {
        if (placed[items[at]]) midpoint.add(embedding.vectors, strength(at), items[at] * embedding.rank);
      }
    }
    if (midpoint.weight > 0) embedding.vectors.set(keepInsideBall(midpoint.point()), entity * embedding.rank);
    return midpoint.weight > 0;
  };
  for (let waiting = lacking, before = Infinity; waiting.length < before;) {
    before = waiting.length;
    for (const entity of waiting.filter(centre)) placed[entity] = 1;
    waiting = waiting.filter((entity) => !placed[entity]);
  }
  return lacking;
}

/** A format is nothing but its stations, so it ends up above them. Training alone leaves one with few stations far out. */
export function centreFormats(embedding: Embedding, { entities, links }: Evidence): void {
  const { start, end } = kindRange(entities, "Format");
  for (let format = start; format < end; format++) {
    const stations = Array.from(rowOf(links, format), (station) => ({
      vector: vectorOf(embedding, station),
      weight: 1,
    }));
    if (stations.length > 0)
      vectorOf(embedding, format).set(
        placePoint(stations, seedFromText(entities.keys[format]), -FORMAT_INSET),
      );
  }
}

/** The distance within which most of the links to one kind of entity lie. */
function linkReach(embedding: Embedding, { entities, links }: Evidence, kind: Kind): number {
  const { start, end } = kindRange(entities, kind);
  const stride = Math.ceil(links.items.length / REACH_SAMPLE);
  const lengths: number[] = [];
  for (let at = 0, parent = 0; at < links.items.length; at += stride) {
    while (at >= links.offsets[parent + 1]) parent++;
    const child = links.items[at];
    if (child >= start && child < end)
      lengths.push(distance(vectorOf(embedding, parent), embedding.vectors, child * embedding.rank));
  }
  return lengths.length > 0 ? percentile(Float64Array.from(lengths), REACH_PERCENTILE) : 1;
}

/**
 * Gives a point to every entity that training left out. Having earned no link, it lies as far beyond the midpoint of
 * its ties as the longer links reach, so that it ranks behind the entities that did.
 */
export function placeRest(placement: Placement, evidence: Evidence): void {
  const { embedding, placed } = placement;
  const { entities } = evidence;
  const reaches = new Map<Kind, number>();
  for (const entity of centreOnTies(placement, evidence, indexes(0, placed.length))) {
    const kind = kindOf(entities, entity);
    const reach = placed[entity]
      ? cached(reaches, kind, () => linkReach(embedding, evidence, kind))
      : ORPHAN_DEPTH;
    const centre = vectorOf(embedding, entity);
    centre.set(pointBeyond(centre, reach, seedFromText(entities.keys[entity])));
  }
}
