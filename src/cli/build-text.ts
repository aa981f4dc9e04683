import type { BuildRecord } from "../core/build.js";
import { countText } from "../text/numbers.js";

function listed(values: Record<string, number>, show: (value: number) => string): string {
  const present = Object.entries(values).filter(([, value]) => value > 0);
  return present.map(([name, value]) => `${name} ${show(value)}`).join(", ");
}

export function buildText(build: BuildRecord): string {
  const { window, quality } = build;
  const ndcg =
    quality.validationNdcg === null
      ? ""
      : `, validation nDCG@10 ${quality.validationNdcg.toFixed(3)} (${quality.validationMethod})`;
  return [
    `Build ${build.id}${build.sample ? " (the bundled sample; its plays are simulated)" : ""}`,
    `  window    ${window ? `${window.from} to ${window.to}` : "none: the inputs have no dates"}`,
    `  entities  ${listed(build.entityCounts, countText)}`,
    `  links     ${listed(build.linkCounts, countText)}`,
    `  depth     ${listed(quality.medianDepth, (depth) => depth.toFixed(2))} (medians)`,
    `  quality   reconstruction MAP ${quality.reconstructionMap.toFixed(3)}${ndcg}`,
    `  seconds   ${listed(build.stageSeconds, (seconds) => seconds.toFixed(1))}`,
    ...build.gateFailures.map((failure) => `  gate      ${failure}`),
  ].join("\n");
}
