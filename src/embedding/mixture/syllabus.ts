import { cached } from "../../core/cached.js";
import { kindOf, kindRange } from "../../core/entities.js";
import { LINK_KINDS, type Kind } from "../../core/kinds.js";
import { Outcome } from "../../core/links.js";
import { rowOf, type Rows } from "../../core/rows.js";
import { isLogged } from "../../links/histories.js";
import { stackRows } from "../../links/stack-rows.js";
import { indexes, sum } from "../../math/arrays.js";
import { Tally } from "../../math/tally.js";
import type { Evidence } from "../evidence.js";
import { linksBetween } from "../link-groups.js";
import { basketLesson, FAME_PER_SHARPNESS, linkLesson, urnOf, type Lesson, type Urn } from "./lessons.js";
import type { MixtureGraph } from "./train.js";

/** The most members of a basket, and the links, that one step takes. */
const BASKET_SIZE = 96;
const LINKS_PER_STEP = 32;
/** An epoch predicts this many members of a history of m: a long one says more, but not in proportion. */
const historyWeight = (length: number): number => 0.45 * length ** 0.75;
/** An epoch predicts a station's track or artist this often for each unit of √spins. */
const STATION_WEIGHT = 0.07;
/** The links together weigh this share of the baskets. */
const LINK_SHARE = 0.15;
/** The weight decay of an epoch. A track's offset has ten times an artist's, so little evidence leaves it beside her. */
const DECAY = { Artist: 0.25, Track: 2.5 };
/** A point that an epoch meets less often than this has less decay, or it would end at the origin, near everything. */
const FEW_MEETINGS = 2;
/** A station has this decay at every meeting, which holds it inwards of its tracks. */
const STATION_DECAY = 1;

/** A basket for each logged station, which holds each of its tracks or artists √spins times. */
function stationBaskets({ entities, linkSet }: Evidence, kind: "Track" | "Artist"): Rows {
  const { offsets, items, hits, outcomes } = linkSet.candidates;
  const tally = new Tally();
  const logged = [...linkSet.fits].filter(([, fit]) => isLogged(fit));
  const rows = logged.map(([parent, { source }]) => {
    tally.reset(entities.keys.length);
    for (let at = offsets[parent]; at < offsets[parent + 1]; at++) {
      // An artist's station starts many tracks that its listeners skip.
      if (source === "completions" && outcomes[at] === Outcome.belowThreshold) continue;
      if (kind === "Track") tally.add(items[at], hits[at]);
      else
        for (const artist of rowOf(entities.performers, items[at]))
          tally.add(artist, hits[at] / rowOf(entities.performers, items[at]).length);
    }
    const members: number[] = [];
    for (const member of tally.touched.subarray(0, tally.size))
      for (let copies = Math.round(Math.sqrt(tally.values[member])); copies > 0; copies--)
        members.push(member);
    return { parent, items: Uint32Array.from(members) };
  });
  return stackRows(rows, kindRange(entities, "Track").start, { items: Uint32Array });
}

/**
 * What the mixture trainer sees of a build: listeners and stations as baskets, and the links, drawn by `linkWeights`.
 * `meetings` says how often an epoch meets each point, a track's lead artist with it.
 */
export function syllabus(
  evidence: Evidence,
  linkWeights: Float32Array,
  sharpness: number,
): MixtureGraph & { meetings: Float32Array } {
  const { entities, histories, audience } = evidence;
  const firstTrack = kindRange(entities, "Track").start;
  const meetings = new Float32Array(audience.length);
  const urns = new Map<Kind, Urn>();
  const negativesOf = (kind: Kind): Urn =>
    cached(urns, kind, () => {
      const { start, end } = kindRange(entities, kind);
      const power = FAME_PER_SHARPNESS * sharpness;
      return urnOf(
        audience.subarray(start, end).map((size) => size ** power + 1e-6),
        start,
      );
    });

  const lessons: Lesson[] = [];
  for (const kind of ["Track", "Artist"] as const) {
    const addBaskets = (baskets: Rows, weightOf: (basket: Uint32Array) => number): void => {
      const weights = new Float32Array(baskets.offsets.length - 1).map((_, row) =>
        weightOf(rowOf(baskets, row)),
      );
      if (sum(weights) > 0)
        lessons.push(basketLesson(baskets, weights, BASKET_SIZE, negativesOf(kind), meetings));
    };
    const isOfKind = (history: Uint32Array): boolean =>
      history.some((item) => item >= firstTrack) === (kind === "Track");
    addBaskets(histories, (history) => (isOfKind(history) ? historyWeight(history.length) : 0));
    addBaskets(stationBaskets(evidence, kind), ({ length }) => STATION_WEIGHT * length);
  }
  // Each prediction is two meetings. A build from a catalogue alone has nothing but its links.
  const scale = (LINK_SHARE * sum(meetings)) / 2 / sum(linkWeights) || 1;
  const weights = linkWeights.map((weight) => weight * scale);
  const points = indexes(0, audience.length);
  for (const kinds of Object.values(LINK_KINDS)) {
    const links = linksBetween(evidence, points, weights, kinds);
    if (links.anchors.length > 0)
      lessons.push(linkLesson(links, LINKS_PER_STEP, negativesOf(kinds.child), meetings));
  }

  const { offsets, items } = entities.performers;
  const bases = new Int32Array(audience.length).map((_, point) =>
    offsets[point + 1] > offsets[point] ? items[offsets[point]] : -1,
  );
  bases.forEach((base, track) => base >= 0 && (meetings[base] += meetings[track]));
  const decays = meetings.map((met, point) => {
    const kind = kindOf(entities, point);
    return kind === "Station"
      ? STATION_DECAY
      : DECAY[kind === "Track" ? kind : "Artist"] / (met + FEW_MEETINGS);
  });
  return { lessons: lessons.filter(({ steps }) => steps > 0), bases, decays, meetings };
}
