import fc from "fast-check";
import { expect, it } from "vitest";
import { bulk, curve, mean } from "../../src/console/plots/density.js";

const shape = fc.double({ min: 0.5, max: 6, noNaN: true }).map((power) => 10 ** power);
const distribution = fc.record({ family: fc.constantFrom("GAMMA", "BETA"), alpha: shape, beta: shape });

it("draws a curve with the distribution's area and mean, however narrow it is", () => {
  fc.assert(
    fc.property(distribution, (drawn) => {
      const points = curve(drawn, drawn.family === "BETA" ? 1 : 3 * bulk(drawn)[1]);
      const [low, high] = bulk(drawn);
      let [area, moment] = [0, 0];
      points.slice(1).forEach(([rate, height], before) => {
        if (points[before][0] < low || rate > high) return;
        const slice = ((rate - points[before][0]) * (height + points[before][1])) / 2;
        area += slice;
        moment += (slice * (rate + points[before][0])) / 2;
      });
      expect(area).toBeCloseTo(1, 1);
      expect(moment / area / mean(drawn)).toBeCloseTo(1, 1);
    }),
    { seed: 6 },
  );
});
