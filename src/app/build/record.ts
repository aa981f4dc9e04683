import { randomBytes } from "node:crypto";
import type { BuildQuality, Snapshot } from "../../core/build.js";
import { vectorOf } from "../../core/embedding.js";
import { kindOf, kindRange, type Entities } from "../../core/entities.js";
import { KINDS, LINK_KIND_NAMES, LINK_KINDS, type Kind, type LinkKind } from "../../core/kinds.js";
import type { Links } from "../../core/links.js";
import { reconstructionMap } from "../../embedding/reconstruction.js";
import { depth } from "../../math/ball.js";

/** Such as `20270102-124501-123a9f`: UTC to the millisecond, then random digits against a clash between machines. */
export function newBuildId(now: Date): string {
  const digits = now.toISOString().replace(/\D/g, "");
  return `${digits.slice(0, 8)}-${digits.slice(8, 14)}-${digits.slice(14)}${randomBytes(2).toString("hex").slice(1)}`;
}

export class Stopwatch {
  readonly seconds: Record<string, number> = {};

  async time<Result>(stage: string, work: () => Result | Promise<Result>): Promise<Result> {
    const started = performance.now();
    const result = await work();
    this.seconds[stage] = Math.round(performance.now() - started) / 1000;
    return result;
  }
}

export function countEntities({ kindOffsets }: Entities): Record<Kind, number> {
  const counts = KINDS.map((kind, at) => [kind, kindOffsets[at + 1] - kindOffsets[at]]);
  return Object.fromEntries(counts) as Record<Kind, number>;
}

export function countLinks(entities: Entities, { offsets, items }: Links): Record<LinkKind, number> {
  const counts = LINK_KIND_NAMES.map((name) => {
    const { parent, child } = LINK_KINDS[name];
    const { start, end } = kindRange(entities, parent);
    let count = 0;
    for (let at = offsets[start]; at < offsets[end]; at++) if (kindOf(entities, items[at]) === child) count++;
    return [name, count];
  });
  return Object.fromEntries(counts) as Record<LinkKind, number>;
}

export function measureVectors(
  { entities, links, embedding }: Pick<Snapshot, "entities" | "links" | "embedding">,
  seed: number,
): Pick<BuildQuality, "reconstructionMap" | "medianDepth"> {
  const medianDepth: BuildQuality["medianDepth"] = {};
  for (const kind of KINDS) {
    const { start, end } = kindRange(entities, kind);
    const depths = Float64Array.from({ length: end - start }, (_, at) =>
      depth(vectorOf(embedding, start + at)),
    ).sort();
    if (end > start) medianDepth[kind] = depths[depths.length >> 1];
  }
  return {
    reconstructionMap: reconstructionMap({ entities, links, embedding }, seed),
    medianDepth,
  };
}
