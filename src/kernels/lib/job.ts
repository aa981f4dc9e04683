// What the caller fixes for a whole run of the trainer. src/embedding/training-job.ts lays out the regions.

/** Points, each padded with zeros to `POINT_BYTES`, a whole number of cache lines. */
export declare const POINTS: usize;
export declare const POINT_BYTES: usize;
/** An f32 per point, which multiplies its learning rate. */
export declare const MOBILITY: usize;
/** Links in shuffled order, five u32 each: anchor, target, pool, and the odds and alias of Walker's method. */
export declare const LINKS: usize;
export declare const LINK_COUNT: u32;
/** Ranges of points to draw negatives from, two u32 each: start and length. */
export declare const POOLS: usize;
/** Sparse rows, ascending: each anchor's targets, and each target's anchors. */
export declare const TARGET_OFFSETS: usize;
export declare const TARGETS: usize;
export declare const ANCHOR_OFFSETS: usize;
export declare const ANCHORS: usize;

export declare const SEED: u32;
export declare const NEGATIVES: u32;
/** Whether an anchor's other targets are spared from being its negatives. */
export declare const SPARE_LINKED: bool;
/** exp(−margin) for the triplet loss, or 0 for the softmax. */
export declare const TRIPLET_ODDS: f32;
/** The β of the softmax over −β·distance. */
export declare const SHARPNESS: u32;
export declare const MIN_RIM_GAP: f32;
/** A candidate with less slope than this neither moves nor moves the anchor. */
export declare const NEGLIGIBLE_SLOPE: f32;

// Regions that belong to one thread. A step's candidates are its target and then its negatives.

/** The bytes of a u32 or f32 for each candidate, padded to whole fours. */
export declare const LIST_BYTES: usize;
/** `BATCH_STEPS` steps, each a header of 16 bytes and a list of candidates. */
export declare const BATCH: usize;
export declare const BATCH_STEPS: u32;
/** Eight lists, interleaved by fours: what a step works out about its candidates. */
export declare const WORK: usize;
/** A list: the candidates that move. */
export declare const MOVERS: usize;
/** Room for one point. */
export declare const GRADIENT: usize;
/** Room for a step's anchor and candidates. */
export declare const COPIES: usize;
