import { kindRange } from "../../../core/entities.js";
import type { Graph } from "../../../graph/graph.js";
import type { CmfModel, EvidenceTables } from "../../../core/ranker-model.js";
import { addedLinks } from "../../../graph/links.js";
import type { Contribution } from "../../recommender.js";
import { genresOf } from "../../signals/routes.js";
import { eachVote } from "../../signals/vote-rows.js";
import { NO_SCORES, scaledTo, type Scorer } from "../../ranked-list.js";
import type { Popularity } from "../popularity.js";
import { splitSeeds } from "../../seeds.js";
import { Factorisation } from "./als.js";
import { confidenceOf } from "./matrix.js";

/** A station or format has no column, so this many of its most typical artists stand for it. */
const ARTISTS_PER_GROUP = 20;
/** Keeps a score above 0 at a cosine of −1, and gives every seed some part in an explanation. */
const FLOOR = 1e-6;

class Cmf {
  private readonly columnOf = new Map<number, number>();
  private readonly factors: Factorisation;

  constructor(
    private readonly model: CmfModel,
    private readonly tables: EvidenceTables,
  ) {
    const { rank, columns, factors, scales } = model;
    this.factors = new Factorisation(rank, { row: 1, column: columns.length }, columns.length);
    columns.forEach((entity, column) => {
      this.columnOf.set(entity, column);
      const vector = this.factors.vector("column", column);
      for (let axis = 0; axis < rank; axis++) vector[axis] = factors[column * rank + axis] * scales[column];
    });
    this.factors.fix("column");
  }

  /** The columns that a play of `entity` fills: its own, its artists' and their genres'. */
  columnsOf(graph: Graph, entity: number): number[] {
    const filled = new Set<number>();
    const add = (member: number): void => {
      if (filled.has(member)) return;
      filled.add(member);
      graph.members(member).forEach(add);
      const kind = graph.kind(member);
      if (kind === "Track") graph.performers(member).forEach(add);
      else if (kind === "Artist") for (const genre of genresOf(graph, member)) filled.add(genre);
      else if (kind !== "Genre")
        eachVote(this.tables.votes.Artist, member, (artist) => filled.add(artist), ARTISTS_PER_GROUP);
      if (graph.isProvisional(member))
        for (const { parent } of addedLinks(graph, member, "parents")) add(parent);
    };
    add(entity);
    return [...filled].flatMap((member) => this.columnOf.get(member) ?? []);
  }

  dot(a: number, b: number): number {
    const other = this.factors.vector("column", b);
    return this.factors.vector("column", a).reduce((sum, value, axis) => sum + value * other[axis], 0);
  }

  score(popularity: Popularity, ...[graph, query]: Parameters<Scorer>): ReturnType<Scorer> {
    const { liked, disliked } = splitSeeds(graph, query.seeds);
    const filled = new Map([...liked, ...disliked].map((seed) => [seed, this.columnsOf(graph, seed.entity)]));
    const voters = liked.filter((seed) => filled.get(seed)!.length > 0);
    if (voters.length === 0) return NO_SCORES;
    const counts = new Map<number, number>();
    for (const [{ weight }, columns] of filled) {
      for (const column of columns) counts.set(column, (counts.get(column) ?? 0) + weight);
    }
    const entries = new Map(
      [...counts].filter(([, count]) => count !== 0).map(([column, count]) => [column, confidenceOf(count)]),
    );
    const cosines = this.factors.foldIn(entries);

    // A provisional entity has no factors, and borrows those of its artist or of what it was linked to.
    const columnFor = (entity: number): number | undefined =>
      this.columnOf.get(entity) ??
      this.columnOf.get(graph.artistsOf(entity)[0]) ??
      this.columnsOf(graph, entity)[0];
    const { start, end } = kindRange(graph.data.entities, query.kind);
    const built = this.model.columns.filter((entity) => entity >= start && entity < end);
    const provisional = graph
      .provisionalOfKind(query.kind)
      .filter((entity) => columnFor(entity) !== undefined);
    const entities = new Uint32Array(built.length + provisional.length);
    entities.set(built);
    entities.set(provisional, built.length);
    const first = this.columnOf.get(built[0])!;
    const factorOf = popularity.factor(graph, query);
    const scores = new Float64Array(entities.length).map((_, at) => {
      const cosine = cosines[at < built.length ? first + at : columnFor(entities[at])!];
      return Math.max(FLOOR, (1 + cosine) / 2) * factorOf(entities[at]);
    });
    return {
      entities,
      scores,
      // The score is shared among the seeds by how far their factors agree with the entity's.
      explain: (wanted, wantedScores) =>
        wanted.map((entity, at) => {
          const parts = voters.map((seed): Contribution => {
            const agreement = this.dot(filled.get(seed)![0], columnFor(entity)!);
            return { seed: seed.entity, basis: "factors", amount: seed.weight * Math.max(FLOOR, agreement) };
          });
          return scaledTo(parts, wantedScores[at]);
        }),
    };
  }
}

/** The paper's control: the seeds are folded in as a new listener, and candidates ranked by cosine with it. */
export function cmfScorer(model: CmfModel, tables: EvidenceTables, popularity: Popularity): Scorer {
  // Most servers never run the control, so its factors are unpacked on first use.
  let cmf: Cmf | undefined;
  return (graph, query) => (cmf ??= new Cmf(model, tables)).score(popularity, graph, query);
}
