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
export declare const TRIPLET: bool;
/** The β of the softmax over −β·distance. */
export declare const SHARPNESS: u32;
/** A negative is ignored when it is farther than the target by more than the logarithm of this. */
export declare const REACH: f32;
export declare const MIN_RIM_GAP: f32;

// Regions that belong to one thread.

/** `BATCH_STEPS` steps of `STEP_BYTES`, each a list of u32: anchor, pool, target, negatives. */
export declare const BATCH: usize;
export declare const BATCH_STEPS: u32;
export declare const STEP_BYTES: usize;
/** 48 bytes for each four candidates of a step, the target and its negatives. */
export declare const MEASURES: usize;
/** A u32 and an f32 for each candidate. */
export declare const CHOSEN: usize;
export declare const WEIGHTS: usize;
/** Room for one point. */
export declare const GRADIENT: usize;
export declare const RIVALS: usize;
export declare const MODE: u32;
