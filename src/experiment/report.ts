import { areaY, dot, lineY, rectY, ruleX, ruleY, text } from "@observablehq/plot";
import { bandText } from "../math/band.js";
import { countText } from "../text/numbers.js";
import { reportPage, type Block } from "../text/report-page.js";
import type { Comparison, ExperimentResult } from "./analyse.js";

const amount = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 4 });
const percent = (value: number): string =>
  value.toLocaleString("en", { style: "percent", minimumFractionDigits: 1, signDisplay: "exceptZero" });

function liftText({ lift }: Comparison): string {
  return lift ? bandText(lift, percent) : "undefined";
}

export function findings(result: ExperimentResult): string[] {
  const { variants, pValue, shuffles, split } = result;
  const [treatment, control] = variants;
  const counted = `${countText(treatment.listeners)} listeners had ${treatment.name} and ${countText(control.listeners)} had ${control.name}`;
  const intended = `${Math.round(100 * treatment.expectedShare)}/${Math.round(100 * control.expectedShare)}`;
  return [
    `Lift of ${treatment.name} over ${control.name}, with its 95% band: ${liftText(result)}.`,
    `Permutation test, ${countText(shuffles)} shuffles, two-sided: p = ${pValue.toPrecision(2)}.`,
    split.skewed
      ? `SKEWED SPLIT: ${counted}, too far from ${intended} for chance (p = ${split.pValue.toPrecision(2)}). Find the cause before trusting the lift.`
      : `${counted}, in line with ${intended} (p = ${split.pValue.toPrecision(2)}).`,
  ];
}

export function meansTable(result: ExperimentResult): { head: string[]; rows: string[][] } {
  const row = (name: string, means: Comparison): string[] => [
    name,
    bandText(means.treatment, amount),
    bandText(means.control, amount),
    liftText(means),
  ];
  return {
    head: ["Mean per listener", ...result.variants.map(({ name }) => name), "Lift"],
    rows: [row("Whole experiment", result), ...result.weeks.map((week) => row(`Week ${week.week}`, week))],
  };
}

function weeklyPlot({ weeks, variants }: ExperimentResult): Block {
  const points = weeks.flatMap((week) =>
    variants.map(({ name, role }) => ({ week: week.week, variant: name, ...week[role] })),
  );
  return {
    caption: "Mean outcome per listener in each week, with 95% bands.",
    plot: {
      x: { type: "point", label: "Week", domain: weeks.map(({ week }) => week) },
      y: { label: "Mean per listener", grid: true },
      color: { legend: true },
      marginBottom: 44,
      marks: [
        areaY(points, { x: "week", y1: "low", y2: "high", z: "variant", fill: "variant", fillOpacity: 0.2 }),
        lineY(points, { x: "week", y: "value", stroke: "variant" }),
        dot(points, { x: "week", y: "value", fill: "variant" }),
      ],
    },
  };
}

export function experimentPage(result: ExperimentResult): string {
  const histogram: Block = {
    caption:
      "The difference between the variants' means when listeners are shuffled between them, and as observed.",
    plot: {
      x: { label: "Difference in means" },
      y: { label: "Shuffles" },
      marginRight: 40,
      marginBottom: 44,
      marks: [
        rectY(result.histogram, { x1: "from", x2: "to", y: "count", fill: "#9aa5b1" }),
        ruleY([0]),
        ruleX([result.difference], { stroke: "#b3261e", strokeWidth: 2 }),
        text([result.difference], {
          x: (value: number) => value,
          text: () => "observed",
          frameAnchor: "top",
          dy: -14,
          fill: "#b3261e",
        }),
      ],
    },
  };
  return reportPage("Experiment", [
    ...findings(result).map((finding) => ({ text: finding })),
    { table: meansTable(result) },
    histogram,
    ...(result.weeks.length > 0 ? [weeklyPlot(result)] : []),
  ]);
}
