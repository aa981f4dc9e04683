/** Reports that `done` of `total` units of a stage are finished. */
export type Progress = (stage: string, done: number, total: number) => void;

export const noProgress: Progress = () => {};
