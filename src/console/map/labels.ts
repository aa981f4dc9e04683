/** A rectangle in pixels, by its top left corner. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A label of the given size, for the dot of radius `dotRadius` at (x, y). */
export interface LabelRequest extends Box {
  dotRadius: number;
}

const GAP = 3;

export function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function dotBox({ x, y, dotRadius }: LabelRequest): Box {
  return { x: x - dotRadius, y: y - dotRadius, width: 2 * dotRadius, height: 2 * dotRadius };
}

function sidesOf({ x, y, width, height, dotRadius }: LabelRequest): Box[] {
  const reach = dotRadius + GAP;
  return [
    { x: x + reach, y: y - height / 2 },
    { x: x - reach - width, y: y - height / 2 },
    { x: x - width / 2, y: y + reach },
    { x: x - width / 2, y: y - reach - height },
  ].map((corner) => ({ ...corner, width, height }));
}

/**
 * Places labels in the order given, each on a side of its dot where it stays on the square canvas and covers no
 * earlier label or labelled dot, and as few other dots as can be. Null where there is no room, or where its own dot
 * is covered.
 */
export function placeLabels(requests: readonly LabelRequest[], canvasSize: number): (Box | null)[] {
  const dots = requests.map(dotBox);
  const dotsUnder = (box: Box): number => dots.filter((dot) => overlap(box, dot)).length;
  const taken: Box[] = [];
  const isFree = (box: Box): boolean =>
    Math.min(box.x, box.y) >= 0 &&
    Math.max(box.x + box.width, box.y + box.height) <= canvasSize &&
    !taken.some((other) => overlap(box, other));
  return requests.map((request) => {
    if (!isFree(dotBox(request))) return null;
    const box = sidesOf(request)
      .filter(isFree)
      .sort((a, b) => dotsUnder(a) - dotsUnder(b))
      .at(0);
    if (!box) return null;
    taken.push(box, dotBox(request));
    return box;
  });
}
