import type { BuildEvidence } from "../core/build.js";
import { cached } from "../core/cached.js";
import { kindOf } from "../core/entities.js";
import { Outcome, type JudgedRows, type StationFit } from "../core/links.js";
import { positionInRow, rowOf, transpose, type Rows } from "../core/rows.js";
import type { LinkSettings } from "../core/settings/links.js";
import { sumByArtist } from "../links/artist-sums.js";
import { modelOf, priorOf } from "../links/models.js";
import { judgedTables } from "../links/prune.js";
import { childPercentile, judge, scoreTracks } from "../links/scores.js";
import { indexes } from "../math/arrays.js";
import { Tally } from "../math/tally.js";
import type { CandidateState, NamedRef } from "./link-change.js";

export type ComparedBuild = Pick<BuildEvidence, "entities" | "linkSet"> & {
  settings: LinkSettings;
};

/** Where a candidate stands in its build's link set. */
export interface Located {
  parent: number;
  table: JudgedRows;
  at: number;
}

export interface Rejudged {
  score: number;
  threshold: number;
  /** An `Outcome`. */
  outcome: number;
}

/** One of the two builds of a diff. An identity is a number that both share for what is today one entity. */
export class DiffSide {
  private readonly members: Rows;
  private readonly refs = new Map<number, NamedRef>();
  private readonly tally = new Tally();

  constructor(
    readonly build: ComparedBuild,
    private readonly identities: Uint32Array,
    identityCount: number,
  ) {
    this.members = transpose(
      { offsets: indexes(0, identities.length + 1), items: identities },
      identityCount,
    );
  }

  /** The links from one identity, by the identity of the child. */
  linksFrom(identity: number): Map<number, Located> {
    const links = new Map<number, Located>();
    for (const parent of rowOf(this.members, identity)) {
      for (const table of judgedTables(this.build.linkSet)) {
        for (let at = table.offsets[parent]; at < table.offsets[parent + 1]; at++) {
          if (table.outcomes[at] === Outcome.linked)
            links.set(this.identities[table.items[at]], { parent, table, at });
        }
      }
    }
    return links;
  }

  /** The best-scoring candidate between two identities. */
  candidate(parentIdentity: number, childIdentity: number): Located | undefined {
    let best: Located | undefined;
    for (const parent of rowOf(this.members, parentIdentity)) {
      for (const child of rowOf(this.members, childIdentity)) {
        for (const table of judgedTables(this.build.linkSet)) {
          const at = positionInRow(table, parent, child);
          if (at >= 0 && (!best || table.scores[at] > best.table.scores[best.at]))
            best = { parent, table, at };
        }
      }
    }
    return best;
  }

  ref(entity: number): NamedRef {
    const { entities } = this.build;
    return cached(this.refs, entity, () => ({
      kind: kindOf(entities, entity),
      key: entities.keys[entity],
      name: entities.names[entity],
    }));
  }

  state({ parent, table, at }: Located): CandidateState | null {
    const { fits, candidates } = this.build.linkSet;
    const fit = fits.get(parent);
    if (!fit) return null;
    const own = table === candidates;
    return {
      source: fit.source,
      score: table.scores[at],
      threshold: own ? fit.trackThreshold : fit.artistThreshold,
      counts: own ? { hits: candidates.hits[at], exposure: candidates.exposure[at] } : null,
    };
  }

  /** How a station's candidates would be judged on their counts in this build, but with another prior and quantile. */
  rejudge(parent: number, fit: StationFit, scoreQuantile: number): (candidate: Located) => Rejudged {
    const { linkSet, entities, settings } = this.build;
    const { candidates } = linkSet;
    const [start, end] = [candidates.offsets[parent], candidates.offsets[parent + 1]];
    const counts = {
      hits: candidates.hits.subarray(start, end),
      exposure: candidates.exposure.subarray(start, end),
    };
    const scores = scoreTracks(modelOf(fit.source), priorOf(fit), counts, scoreQuantile);
    const sums = sumByArtist(
      { parent, items: rowOf(candidates, parent), scores },
      entities.performers,
      this.tally,
    );
    const children = { scores, ...judge(scores, childPercentile(fit.source, settings), settings.keepTies) };
    const artists = { ...sums, ...judge(sums.scores, settings.artistPercentile, settings.keepTies) };
    return ({ table, at }) => {
      const row = table === candidates ? children : artists;
      const place = at - table.offsets[parent];
      return { score: row.scores[place], threshold: row.threshold, outcome: row.outcomes[place] };
    };
  }
}
