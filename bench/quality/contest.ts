import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { readInputs } from "../../src/app/build/pipeline.js";
import type { Counts, InputPaths } from "../../src/core/counts.js";
import { noProgress } from "../../src/core/progress.js";
import type { RankedKind } from "../../src/core/ranker-model.js";
import { sum } from "../../src/math/arrays.js";
import { listOf } from "../../src/playlist/list.js";
import type { TrainedModels } from "../../src/ranking/fit-ranker.js";
import type { ModelName, Seed } from "../../src/ranking/recommender.js";
import type { Rows } from "../../src/core/rows.js";
import { buildSettings } from "../../src/core/settings/build.js";
import { defaultRules } from "../../src/playlist/rules.js";
import type { Case } from "../../src/ranking/validation/hold-out.js";
import { CUTOFF, ndcg } from "../../src/ranking/validation/ndcg.js";
import type { BenchContext, BenchRow } from "../suite.js";

export const SETTINGS = buildSettings.parse({});

export type Matrix = Rows & { values?: ArrayLike<number> };

/** What bench/peers/quality.py reads. Columns and candidates are entities. */
export interface Job {
  baselines: ("cmf" | "cmf15" | "ease" | "sideEase" | "alsDot" | "asymmetric" | "itemKnn")[];
  entityCount: number;
  candidates: number[];
  /** A track's artists and an artist's genres. */
  parents: Rows;
  validation: { counts: Matrix; cases: Case[] };
  test: { counts: Matrix; cases: Case[] };
  sameMatrix?: {
    confidences: Matrix;
    settings: { rank: number; regularisation: number; iterations: number };
  };
}

export type Lists = number[][];

export function readData({ data, cache }: BenchContext, inputs: InputPaths): Promise<Counts> {
  const paths = Object.entries(inputs).map(([input, names]) => [
    input,
    names.map((name) => name.replace(/[^=]*$/, (path) => resolve(data!, path))),
  ]);
  const workDirectory = join(cache, "quality-ingest");
  return readInputs(undefined, {
    inputs: Object.fromEntries(paths),
    settings: SETTINGS,
    workDirectory,
    progress: noProgress,
  });
}

export function runBaselines(context: BenchContext, job: Job): Promise<Record<string, { lists: Lists }>> {
  const path = join(context.cache, "quality-job.json");
  const plain = (_: string, value: unknown): unknown =>
    ArrayBuffer.isView(value) || value instanceof Set ? [...(value as Iterable<number>)] : value;
  writeFileSync(path, JSON.stringify(job, plain));
  return context.python("quality.py", path);
}

/** What the API serves for each history, under the default business rules. Its seeds weigh the same, unless `seedsOf` says otherwise. */
export function servedLists(
  trained: TrainedModels,
  model: ModelName,
  kind: RankedKind,
  cases: readonly Case[],
  seedsOf = ({ seeds }: Case): Seed[] => seeds.map((entity) => ({ entity, weight: 1 })),
): Lists {
  return cases.map((held) => {
    const rules = { ...defaultRules(), recentlyPlayed: [...held.known] };
    const query = { kind, rules, seeds: seedsOf(held) };
    const list: number[] = [];
    for (const { entity } of listOf(trained.graph, trained.recommenders[model]!, query, {
      onRemoved: () => {},
    }))
      if (list.push(entity) === CUTOFF) break;
    return list;
  });
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** The one scorer: mean nDCG@10, counting only the held-out items that `counts` accepts. */
export function score(
  lists: Lists,
  cases: readonly Case[],
  counts: (entity: number) => boolean = () => true,
): number {
  return mean(
    cases.flatMap(({ relevant }, at) => {
      const answers = new Set([...relevant].filter(counts));
      return answers.size > 0 ? ndcg(lists[at], answers) : [];
    }),
  );
}

/** `atLeast` is the ratio that must be reached. */
export function comparison(
  work: string,
  ours: number,
  name: string,
  value: number,
  atLeast?: number,
): BenchRow {
  const ratio = ours / value;
  const target = atLeast === undefined ? undefined : { text: `${atLeast} times`, met: ratio >= atLeast };
  return { work, ours, unit: "nDCG@10", peer: { name, value }, ratio, target };
}
