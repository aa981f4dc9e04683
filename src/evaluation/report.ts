import { dot, gridX, ruleY, type PlotOptions } from "@observablehq/plot";

import { bandText, type Band } from "../math/band.js";
import { counted, countText } from "../text/numbers.js";
import { reportPage, type Block } from "../text/report-page.js";
import type { EmbeddingScores } from "./embedding-scores.js";
import { SLICES, type Evaluation, type ModelResult, type SliceName } from "./evaluate.js";
import { METRICS } from "./metrics.js";

type TableBlock = Extract<Block, { table: unknown }>["table"];

const MODEL_LABELS: Record<ModelResult["model"], string> = {
  default: "Default",
  vectors: "Vectors alone",
  evidence: "Evidence alone",
  paper: "Paper's preset",
  cmf: "CMF, cosine",
  popularity: "Popularity",
};
const SLICE_LABELS: Record<SliceName, string> = {
  all: "All artists",
  topArtists: "Top tenth of artists",
  otherArtists: "Other artists",
};

function metricLabels({ cutoff }: Evaluation): Record<(typeof METRICS)[number], string> {
  return {
    ndcg: `nDCG@${cutoff}`,
    recall: `Recall@${cutoff}`,
    coverage: "Coverage",
    novelty: "Novelty (bits)",
  };
}

function estimateText(estimate: Band | null, digits: number): string {
  return estimate ? bandText(estimate, (figure) => figure.toFixed(digits)) : "–";
}

export function evaluationSummary({
  source,
  split: { of, by, kind, groups },
  skipped,
}: Evaluation): string[] {
  const items = `${kind.toLowerCase()}s`;
  const hidden = {
    listeners: `${by === "time" ? "the newest" : "a random"} quarter of each one's ${items}`,
    stations: by === "time" ? "the last quarter of the weeks" : "all of their plays",
  }[of];
  return [
    `Evaluated on ${source}.`,
    `Tested on ${counted(groups, of.slice(0, -1))}, with ${hidden} held out. Ranges are 95% bootstrap intervals.`,
    ...skipped.map(({ model, reason }) => `${MODEL_LABELS[model]} was left out: ${reason}`),
  ];
}

function sliceTable(evaluation: Evaluation, slice: SliceName): TableBlock {
  return {
    head: [SLICE_LABELS[slice], ...Object.values(metricLabels(evaluation))],
    rows: evaluation.models.map((result) => [
      MODEL_LABELS[result.model],
      ...METRICS.map((metric) => estimateText(result[slice][metric], metric === "novelty" ? 1 : 3)),
    ]),
  };
}

/** None where no case has an artist to start from. */
function oneArtistTables({ audienceBands, models, cutoff }: Evaluation): TableBlock[] {
  const bands = [...audienceBands.keys()].filter((band) => audienceBands[band].cases > 0);
  const label = (band: number): string => {
    const { from, cases } = audienceBands[band];
    const next = audienceBands.at(band + 1);
    return `${countText(from)} ${next ? `to ${countText(next.from - 1)}` : "or more"} (${counted(cases, "case")})`;
  };
  const rows = models.map(({ model, oneArtist }) => [
    MODEL_LABELS[model],
    ...bands.map((band) => estimateText(oneArtist[band], 3)),
  ]);
  return bands.length > 0
    ? [{ head: [`One artist: nDCG@${cutoff}, by her audience`, ...bands.map(label)], rows }]
    : [];
}

export function embeddingTable({ reconstruction, linkPrediction }: EmbeddingScores): TableBlock {
  const scores = Object.entries({ Reconstruction: reconstruction, "Link prediction": linkPrediction });
  return {
    head: ["Embedding", "Mean rank", "MAP", "Links"],
    rows: scores.flatMap(([task, score]) =>
      score ? [[task, score.meanRank.toFixed(2), score.map.toFixed(3), countText(score.links)]] : [],
    ),
  };
}

export function evaluationTables(evaluation: Evaluation): TableBlock[] {
  return [
    ...SLICES.map((slice) => sliceTable(evaluation, slice)),
    ...oneArtistTables(evaluation),
    embeddingTable(evaluation.embedding),
  ];
}

function intervalPlot(evaluation: Evaluation, metric: (typeof METRICS)[number]): PlotOptions {
  const points = evaluation.models.flatMap((result) =>
    SLICES.flatMap((slice) => {
      const estimate = result[slice][metric];
      return estimate ? [{ ...estimate, model: MODEL_LABELS[result.model], slice: SLICE_LABELS[slice] }] : [];
    }),
  );
  const place = { y: "model", fx: "slice" };
  return {
    width: 920,
    marginLeft: 120,
    marginBottom: 40,
    x: { label: metricLabels(evaluation)[metric], zero: true, nice: true, ticks: 4 },
    y: { label: null, domain: evaluation.models.map(({ model }) => MODEL_LABELS[model]) },
    fx: { label: null, domain: Object.values(SLICE_LABELS), padding: 0.15 },
    marks: [
      gridX({ ticks: 4 }),
      ruleY(points, { ...place, x1: "low", x2: "high", strokeWidth: 2 }),
      dot(points, { ...place, x: "value", fill: "currentColor", r: 3 }),
    ],
  };
}

export function evaluationPage(evaluation: Evaluation): string {
  const captions = {
    ndcg: "How near the top the held-out items come.",
    recall: "The share of held-out items that the lists hold.",
    coverage: "The share of the catalogue that is recommended to anyone.",
    novelty: "How little known the recommendations are: −log₂ of an item's share of the audience.",
  };
  return reportPage("Horotone evaluation", [
    ...evaluationSummary(evaluation).map((text) => ({ text })),
    ...METRICS.map((metric) => ({ plot: intervalPlot(evaluation, metric), caption: captions[metric] })),
    { heading: "Figures" },
    ...evaluationTables(evaluation).map((table) => ({ table })),
  ]);
}
