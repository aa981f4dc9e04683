// What `import … from "horotone"` gives: the estimator, the trainer and the index. None of them needs Neo4j.
export { vectorOf, type Embedding } from "./core/embedding.js";
export { HorotoneError, type ErrorCode } from "./core/errors.js";
export type { Progress } from "./core/progress.js";
export type { LinkSettings } from "./core/settings/links.js";
export { placePoint, type WeightedPoint } from "./embedding/place.js";
export { trainPoints } from "./embedding/train-points.js";
export type { LinkGroup, TrainerOptions, TrainingGraph } from "./embedding/trainer-options.js";
export { estimateStation, type StationEstimate, type StationObservations } from "./links/estimate-station.js";
export { BallIndex, type Neighbour, type NeighbourQuery } from "./math/ball-index.js";
export { depth, distance } from "./math/ball.js";
