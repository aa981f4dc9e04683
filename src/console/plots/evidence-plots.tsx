import { areaY, dot, gridY, lineY, rectY, ruleY, text } from "@observablehq/plot";
import type { ReactNode } from "react";
import type { BeliefFragment, EvidenceFragment } from "../generated/graphql.js";
import { count, day, decimal, percent } from "../ui/format.js";
import { Legend } from "../ui/marks.js";
import { Figure } from "./figure.js";
import { FLAG_ROW_PIXELS, flagMarks, type Flag } from "./flags.js";

const INK = "var(--ink)";
const ACCENT = "var(--accent)";
const OWN = "--hue-1";
const OTHERS = "--hue-none";
const WEEK_MS = 7 * 24 * 3600 * 1000;
/** Past this, a gap between the bars would leave nothing of them on a phone. */
const MANY_WEEKS = 40;
const GRID = { stroke: "var(--line)", strokeOpacity: 1 };

function curveMarks({ curve }: BeliefFragment, colour: string, ceiling: number): ReturnType<typeof areaY>[] {
  const shape = {
    x: "rate",
    y: ({ density }: { density: number }) => Math.min(density, ceiling),
    clip: true,
    curve: "monotone-x" as const,
  };
  return [
    areaY(curve, { ...shape, fill: `var(${colour})`, fillOpacity: 0.2 }),
    lineY(curve, { ...shape, y: "density", stroke: `var(${colour})`, strokeWidth: 2 }),
  ];
}

/** The greatest density within the credible interval. Outside it, a density may be infinite. */
function peak({ curve, interval }: BeliefFragment): number {
  return Math.max(...curve.filter(({ rate }) => rate >= interval.low).map(({ density }) => density));
}

interface BeliefProps {
  evidence: EvidenceFragment;
  posterior: BeliefFragment;
  axis: string;
}

export function BeliefPlot({ evidence, posterior, axis }: BeliefProps): ReactNode {
  const { prior, rawRate, score, scoreQuantile, threshold } = evidence;
  const flags: Flag[] = [
    { at: threshold, label: `Threshold ${decimal(threshold)}`, colour: INK },
    { at: score, label: `${percent(scoreQuantile)} bound ${decimal(score)}`, colour: ACCENT },
    { at: rawRate ?? 0, label: `Raw rate ${decimal(rawRate ?? 0)}`, colour: "var(--ink-soft)", dashed: true },
  ];
  const reach = 1.05 * Math.max(prior.mean, posterior.curve.at(-1)?.rate ?? 0, ...flags.map(({ at }) => at));
  const end = prior.family === "BETA" ? Math.min(1, reach) : reach;
  // A prior far taller than the posterior is cut off, since the posterior is the subject.
  const ceiling = 1.1 * Math.max(peak(posterior), Math.min(peak(prior), 2 * peak(posterior)));
  return (
    <>
      <Figure
        label={`Prior and posterior of ${axis.toLowerCase()}. ${flags.map(({ label }) => label).join(", ")}.`}
        options={{
          height: 300,
          marginTop: (flags.length + 0.3) * FLAG_ROW_PIXELS,
          marginBottom: 38,
          marginLeft: 8,
          marginRight: 12,
          x: {
            domain: [0, end],
            label: axis,
            ticks: 6,
          },
          y: { domain: [0, ceiling], axis: null },
          marks: [
            curveMarks(prior, OTHERS, ceiling),
            curveMarks(posterior, OWN, ceiling),
            ruleY([0]),
            flagMarks(flags, end),
          ],
        }}
      />
      <Legend
        entries={[
          { label: "Prior: what its siblings do", colour: OTHERS },
          { label: "Posterior: after its own counts", colour: OWN },
        ]}
      />
    </>
  );
}

export function WeeklyPlot({
  weekly,
  noun,
}: {
  weekly: EvidenceFragment["weekly"];
  noun: string;
}): ReactNode {
  const most = Math.max(1, ...weekly.map(({ hits }) => hits));
  return (
    <Figure
      label={`${noun} by week. ${weekly.map(({ weekStart, hits }) => `${day(weekStart)}: ${count(hits)}`).join(", ")}.`}
      options={{
        height: 190,
        marginTop: 26,
        marginBottom: 36,
        x: { type: "utc", ticks: 5 },
        y: { domain: [0, most], label: noun, ticks: Math.min(4, most), tickFormat: count, tickSize: 0 },
        marks: [
          gridY({ ...GRID, ticks: Math.min(4, most) }),
          rectY(weekly, {
            x1: ({ weekStart }) => new Date(weekStart),
            x2: ({ weekStart }) => new Date(Date.parse(weekStart) + WEEK_MS),
            y: "hits",
            fillOpacity: 0.6,
            insetRight: weekly.length > MANY_WEEKS ? 0 : 3,
            fill: `var(${OWN})`,
            title: ({ weekStart, hits }) => `Week of ${day(weekStart)}: ${count(hits)}`,
          }),
          ruleY([0]),
        ],
      }}
    />
  );
}

export function StandingPlot({
  evidence: { standing, score, threshold },
}: {
  evidence: EvidenceFragment;
}): ReactNode {
  const { rank, scores, siblingCount } = standing;
  // The scores are thinned evenly, so they stand for ranks that are evenly spaced.
  const siblings = scores.map((value, at) => [
    1 + (at * (siblingCount - 1)) / Math.max(1, scores.length - 1),
    value,
  ]);
  return (
    <Figure
      label={`Scores of ${count(siblingCount)} siblings. This one ranks ${count(rank)}.`}
      options={{
        height: 190,
        marginTop: 26,
        marginBottom: 36,
        x: { label: "Rank", ticks: Math.min(5, siblingCount - 1), tickFormat: count, inset: 6 },
        y: { label: "Score", zero: true, ticks: 4, tickSize: 0 },
        marks: [
          gridY({ ...GRID, ticks: 4 }),
          areaY(siblings, { x: "0", y: "1", fill: `var(${OTHERS})`, fillOpacity: 0.3, curve: "step" }),
          ruleY([0]),
          ruleY([threshold], { stroke: INK }),
          text([[siblingCount, threshold]], {
            text: () => `Threshold ${decimal(threshold)}`,
            fill: INK,
            fontWeight: 600,
            textAnchor: "end",
            dy: -12,
          }),
          dot([[rank, score]], { r: 5.5, fill: `var(${OWN})`, stroke: "var(--paper)" }),
        ],
      }}
    />
  );
}
