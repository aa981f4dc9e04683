import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  between,
  compose,
  drag,
  geodesic,
  move,
  norm,
  polar,
  type Point,
} from "../../src/console/map/disk.js";
import { overlap, placeLabels } from "../../src/console/map/labels.js";
import { alignment, project, seenFrom } from "../../src/console/map/projection.js";
import { distance } from "../../src/math/ball.js";

fc.configureGlobal({ seed: 6 });

const fraction = fc.integer({ min: 0, max: 10_000 }).map((step) => step / 10_000);
const point = fc.tuple(fraction, fraction).map(([radius, turn]) => polar(0.98 * radius, 2 * Math.PI * turn));
const vector = fc
  .tuple(fc.array(fraction, { minLength: 15, maxLength: 15 }), fraction)
  .map(([raw, radius]) => {
    const centred = raw.map((value) => value - 0.50005);
    return centred.map((value) => (0.999 * radius * value) / Math.hypot(...centred));
  });

const apart = (p: Point, q: Point): number => distance([p.x, p.y], [q.x, q.y]);

function expectSamePoint(actual: Point, expected: Point): void {
  expect(Math.hypot(actual.x - expected.x, actual.y - expected.y)).toBeLessThan(1e-7);
}

describe("panning", () => {
  it("keeps the point that was grabbed under the pointer", () => {
    fc.assert(fc.property(point, point, (from, to) => expectSamePoint(move(drag(from, to), from), to)));
  });

  it("keeps every distance", () => {
    fc.assert(
      fc.property(point, point, point, point, (from, to, p, q) => {
        const motion = drag(from, to);
        expect(apart(move(motion, p), move(motion, q))).toBeCloseTo(apart(p, q), 5);
      }),
    );
  });

  it("is undone by dragging back", () => {
    fc.assert(
      fc.property(point, point, point, (from, to, p) => {
        expectSamePoint(move(compose(drag(from, to), drag(to, from)), p), p);
      }),
    );
  });
});

describe("geodesics", () => {
  it("are travelled at a constant speed", () => {
    fc.assert(
      fc.property(point, point, fraction, (p, q, share) => {
        const on = between(p, q, share);
        expect(apart(p, on)).toBeCloseTo(share * apart(p, q), 5);
        expect(apart(on, q)).toBeCloseTo((1 - share) * apart(p, q), 5);
      }),
    );
  });

  it("are drawn as the shortest path between their ends", () => {
    fc.assert(
      fc.property(point, point, fraction, (p, q, share) => {
        const arc = geodesic(p, q);
        fc.pre(arc !== null);
        const [start, on, end] = [0, share, 1].map((part) => {
          const { x, y } = polar(arc.radius, arc.start + part * arc.sweep);
          return { x: arc.centre.x + x, y: arc.centre.y + y };
        });
        expectSamePoint(start, p);
        expectSamePoint(end, q);
        expect(apart(p, on) + apart(on, q)).toBeCloseTo(apart(p, q), 5);
      }),
    );
  });

  it("are straight along a diameter", () => {
    expect(geodesic(polar(0.5, 1), polar(-0.9, 1))).toBeNull();
  });
});

describe("the projection", () => {
  it("moves the ball without changing a distance", () => {
    fc.assert(
      fc.property(vector, vector, vector, (centre, u, v) => {
        expect(distance(seenFrom(centre, u), seenFrom(centre, v))).toBeCloseTo(distance(u, v), 4);
      }),
    );
  });

  it("puts the centre in the middle, and nearer entities nearer to it", () => {
    fc.assert(
      fc.property(vector, fc.array(vector, { maxLength: 30 }), (centre, others) => {
        const [middle, ...around] = project(centre, [centre, ...others]);
        expect(norm(middle.point)).toBe(0);
        around.forEach((place, index) =>
          expect(place.distance).toBeCloseTo(distance(centre, others[index]), 5),
        );
        const radii = around.toSorted((a, b) => a.distance - b.distance).map((place) => norm(place.point));
        expect(radii).toEqual(radii.toSorted((a, b) => a - b));
        expect(radii.every((radius) => radius < 1)).toBe(true);
      }),
    );
  });

  it("keeps the order around the centre of points that lie in a plane", () => {
    const degrees = fc.uniqueArray(fc.integer({ min: 0, max: 359 }), { minLength: 4, maxLength: 40 });
    fc.assert(
      fc.property(degrees, (angles) => {
        const flat = angles.map((angle) => polar(0.9, (angle * Math.PI) / 180)).map(({ x, y }) => [x, 0, y]);
        const turns = project([0, 0, 0], flat).map(({ point: { x, y } }) => Math.atan2(y, x));
        const truth = angles.toSorted((a, b) => a - b);
        const shown = angles.toSorted((a, b) => turns[angles.indexOf(a)] - turns[angles.indexOf(b)]);
        const steps = shown.map((angle, at) =>
          Math.abs(truth.indexOf(angle) - truth.indexOf(shown.at(at - 1)!)),
        );
        expect(steps.filter((step) => step !== 1)).toEqual([angles.length - 1]);
      }),
    );
  });

  it("recovers the turn or reflection between two layouts", () => {
    fc.assert(
      fc.property(fc.array(point), fraction, fc.constantFrom(1, -1), (extra, turn, flip) => {
        const pairs = [polar(0.5, 0), polar(0.5, 1), ...extra].map((from) => ({
          from,
          to: polar(norm(from), 7 * turn + flip * Math.atan2(from.y, from.x)),
        }));
        for (const { from, to } of pairs) expectSamePoint(alignment(pairs)(from), to);
      }),
    );
  });
});

describe("labels", () => {
  const pixel = fc.integer({ min: 0, max: 300 });
  const size = {
    width: fc.integer({ min: 10, max: 120 }),
    height: fc.constant(14),
    dotRadius: fc.constant(4),
  };

  it("stay on the canvas and off each other", () => {
    fc.assert(
      fc.property(fc.array(fc.record({ x: pixel, y: pixel, ...size }), { size: "medium" }), (requests) => {
        const boxes = placeLabels(requests, 300).filter((box) => box !== null);
        for (const box of boxes) {
          expect(boxes.filter((other) => overlap(box, other))).toEqual([box]);
          expect(
            Math.min(box.x, box.y, 300 - box.x - box.width, 300 - box.y - box.height),
          ).toBeGreaterThanOrEqual(0);
        }
      }),
    );
  });

  it("change sides at the edge, and give way to earlier ones", () => {
    const request = { x: 290, y: 100, width: 50, height: 10, dotRadius: 2 };
    expect(placeLabels([request, request], 300)).toEqual([{ x: 235, y: 95, width: 50, height: 10 }, null]);
  });
});
