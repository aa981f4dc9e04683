import type { Contribution, ModelName, RankQuery } from "../../ranking/recommender.js";
import { distance } from "../../math/ball.js";
import { reasonText } from "../../playlist/reason.js";
import type { RuleName } from "../../playlist/rules.js";
import type { ListItem } from "../../playlist/select.js";
import type { View } from "../serving/view.js";

export type Removals = Partial<Record<RuleName, number>>;

/** Some items of one list. Explaining costs about as much as ranking, so it waits until somebody asks. */
export class ExplainedItems {
  private reasons: string[] | undefined;
  private knownConfidence: number | undefined;
  private readonly distances: (number | null)[] = [];
  private seedVectors: Float32Array[] | undefined;

  constructor(
    readonly view: View,
    private readonly query: RankQuery & { model: ModelName },
    readonly items: readonly ListItem[],
  ) {}

  /** For every item. They are bulky, so a remembered page does not keep them. */
  contributions(): Contribution[][] {
    const entities = this.items.map(({ entity }) => entity);
    return this.view.build.recommender(this.query.model).explain(this.view.graph, this.query, entities);
  }

  confidence(): number {
    const { build, graph } = this.view;
    return (this.knownConfidence ??= build.recommender(this.query.model).confidence(graph, this.query));
  }

  reasonAt(at: number): string {
    this.reasons ??= this.contributions().map((parts, place) =>
      reasonText(this.view.graph, this.items[place], parts),
    );
    return this.reasons[at];
  }

  /** Hyperbolic distance to the nearest positive seed, or null if there is none. */
  distanceAt(at: number): number | null {
    const { graph } = this.view;
    this.seedVectors ??= this.query.seeds
      .filter(({ weight }) => weight > 0)
      .map(({ entity }) => graph.vector(entity));
    if (this.seedVectors.length === 0) return null;
    const vector = graph.vector(this.items[at].entity);
    return (this.distances[at] ??= this.seedVectors.reduce(
      (least, seed) => Math.min(least, distance(seed, vector)),
      Infinity,
    ));
  }
}

export interface RecommendationPage {
  explained: ExplainedItems;
  items: readonly ListItem[];
  hasMore: boolean;
  /** What each rule removed from the top of the list to the end of this page. */
  removed: Removals;
}
