import { setImmediate as nextTurn } from "node:timers/promises";
import type { Snapshot } from "../core/build.js";
import { HorotoneError } from "../core/errors.js";
import { Graph } from "../core/graph.js";
import type { ModelName, Recommender } from "../core/recommender.js";
import { warmIndexes } from "../neighbours/nearest.js";
import { createRecommenders } from "../ranking/recommenders.js";
import type { Store } from "../store/open-store.js";
import { readOverlay } from "./editorial.js";

/** One build under one set of editorial rules. Immutable: any change gives a new view. */
export interface View {
  snapshot: Snapshot;
  graph: Graph;
  recommenders: Partial<Record<ModelName, Recommender>>;
}

export declare class Serving {
  loaded: View | undefined;
  current(): View;
  refresh(): Promise<void>;
}
