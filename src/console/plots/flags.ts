import { ruleX, text, type Markish } from "@observablehq/plot";

/** A labelled vertical line. */
export interface Flag {
  at: number;
  label: string;
  colour: string;
  dashed?: boolean;
}

export const FLAG_ROW_PIXELS = 19;

/**
 * Flags on an axis that runs from 0 to `end`, in a top margin of one row each. Every label points inwards, and the
 * flag nearest to an edge is the tallest, so that no line crosses a label.
 */
export function flagMarks(flags: readonly Flag[], end: number): Markish[] {
  return flags
    .toSorted((a, b) => Math.abs(a.at - end / 2) - Math.abs(b.at - end / 2))
    .map(({ at, label, colour, dashed }, row) => {
      const rise = (row + 1) * FLAG_ROW_PIXELS - 4;
      const inLeftHalf = at < end / 2;
      return [
        ruleX([at], {
          stroke: colour,
          strokeWidth: 1.5,
          strokeDasharray: dashed ? "4 3" : undefined,
          insetTop: -rise,
        }),
        text([at], {
          x: Number,
          text: () => label,
          fill: colour,
          fontWeight: 600,
          frameAnchor: "top",
          textAnchor: inLeftHalf ? "start" : "end",
          dx: inLeftHalf ? 6 : -6,
          dy: -rise,
        }),
      ];
    });
}
