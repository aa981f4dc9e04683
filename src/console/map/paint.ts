import { geodesic, move, norm, ORIGIN, polar, type Motion, type Point } from "./disk.js";
import { placeLabels } from "./labels.js";
import type { PlacedDot, Scene } from "./scene.js";

export interface Frame {
  scene: Scene;
  /** The scene's dots, where they are now. */
  dots: readonly PlacedDot[];
  motion: Motion;
  /** From 0 to 1, as a new scene fades in. */
  arrival: number;
  hoveredId: string | null;
}

/** A square canvas, with the origin at its centre. */
interface Sheet {
  pen: CanvasRenderingContext2D;
  size: number;
  /** Pixels per unit of the disk. */
  radius: number;
  /** The value of a custom property of the page. */
  token: (name: string) => string;
}

/** The share of the canvas's width that the disk takes. */
export const DISK_SHARE = 0.98;
const RING_RADII = [0.5, 1, 1.5].map(Math.tanh);
const RING_SEGMENTS = 180;
const MAX_LABEL_LETTERS = 26;
const PIXELS_PER_LABEL = 7;

/** How large things look at a point: 1 at the centre, 0 at the rim. */
function magnification(point: Point): number {
  return 1 - norm(point) ** 2;
}

function dotRadius({ radius }: Sheet, { point, weight }: PlacedDot): number {
  return 1.2 + (radius / 55) * (0.3 + 0.7 * weight) * magnification(point) ** 0.6;
}

function traceCircle({ pen, radius }: Sheet, { x, y }: Point, pixels: number): void {
  pen.beginPath();
  pen.arc(x * radius, y * radius, pixels, 0, 2 * Math.PI);
}

function paintGround(sheet: Sheet, motion: Motion): void {
  const { pen, radius, token } = sheet;
  traceCircle(sheet, ORIGIN, radius);
  pen.fillStyle = token("--surface");
  pen.strokeStyle = token("--line-strong");
  pen.fill();
  pen.stroke();
  pen.strokeStyle = token("--line");
  for (const ring of RING_RADII) {
    pen.beginPath();
    for (let step = 0; step <= RING_SEGMENTS; step++) {
      const { x, y } = move(motion, polar(ring, (2 * Math.PI * step) / RING_SEGMENTS));
      pen.lineTo(x * radius, y * radius);
    }
    pen.stroke();
  }
}

function paintLinks({ pen, radius, token }: Sheet, { scene, dots, arrival, hoveredId }: Frame): void {
  const byId = new Map(dots.map((dot) => [dot.id, dot]));
  const stressed = hoveredId ?? scene.centreId;
  for (const link of scene.links) {
    const [parent, child] = [byId.get(link.parent), byId.get(link.child)];
    if (!parent || !child) continue;
    const arc = geodesic(parent.point, child.point);
    pen.beginPath();
    if (arc) {
      const { centre, start, sweep } = arc;
      pen.arc(centre.x * radius, centre.y * radius, arc.radius * radius, start, start + sweep, sweep < 0);
    } else {
      for (const { point } of [parent, child]) pen.lineTo(point.x * radius, point.y * radius);
    }
    pen.globalAlpha = arrival * (parent.id === stressed || child.id === stressed ? 0.45 : 0.14);
    pen.strokeStyle = token((child.id === stressed ? parent : child).colour);
    pen.stroke();
  }
}

function paintDots(sheet: Sheet, { scene, dots, arrival, hoveredId }: Frame): void {
  const { pen, token } = sheet;
  for (const dot of dots) {
    pen.globalAlpha = dot.cameFrom ? 1 : arrival;
    traceCircle(sheet, dot.point, dotRadius(sheet, dot));
    pen.fillStyle = token(dot.colour);
    pen.strokeStyle = token("--surface");
    pen.stroke();
    pen.fill();
    if (dot.id !== scene.centreId && dot.id !== hoveredId) continue;
    traceCircle(sheet, dot.point, dotRadius(sheet, dot) + 3);
    pen.strokeStyle = token("--ink");
    pen.stroke();
  }
}

function shortened(label: string): string {
  const letters = Array.from(label);
  return letters.length > MAX_LABEL_LETTERS
    ? `${letters
        .slice(0, MAX_LABEL_LETTERS - 1)
        .join("")
        .trim()}…`
    : label;
}

function paintLabels(sheet: Sheet, { scene, dots, arrival, hoveredId }: Frame): void {
  const { pen, size, radius, token } = sheet;
  const claim = ({ id, weight, point }: PlacedDot): number =>
    id === scene.centreId ? 3 : id === hoveredId ? 2 : (0.3 + 0.7 * weight) * magnification(point) ** 0.8;
  const labels = dots
    .toSorted((a, b) => claim(b) - claim(a))
    .slice(0, size / PIXELS_PER_LABEL)
    .map((dot) => {
      const isCentre = dot.id === scene.centreId;
      const pixels = isCentre ? 19 : Math.round(11 + 2.4 * magnification(dot.point));
      const font = isCentre ? `600 ${pixels}px ${token("--serif")}` : `500 ${pixels}px ${token("--sans")}`;
      const text = shortened(dot.label);
      pen.font = font;
      return {
        dot,
        font,
        text,
        x: size / 2 + dot.point.x * radius,
        y: size / 2 + dot.point.y * radius,
        width: pen.measureText(text).width + 4,
        height: pixels + 5,
        dotRadius: dotRadius(sheet, dot) + (isCentre ? 4 : 0),
      };
    });
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
  pen.lineWidth = 3.5;
  pen.strokeStyle = token("--surface");
  placeLabels(labels, size).forEach((box, index) => {
    if (!box) return;
    const { dot, font, text } = labels[index];
    const [x, y] = [box.x + (box.width - size) / 2, box.y + (box.height - size) / 2];
    pen.globalAlpha = dot.cameFrom ? 1 : arrival;
    pen.font = font;
    pen.fillStyle = token(dot.weight > 0.5 || dot.id === scene.centreId ? "--ink" : "--ink-soft");
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  });
}

export function paint(canvas: HTMLCanvasElement, frame: Frame): void {
  const size = canvas.clientWidth;
  // Setting the size also clears the canvas and resets its pen.
  canvas.width = canvas.height = Math.round(size * devicePixelRatio);
  const pen = canvas.getContext("2d")!;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.translate(size / 2, size / 2);
  const style = getComputedStyle(canvas);
  const sheet: Sheet = {
    pen,
    size,
    radius: (size * DISK_SHARE) / 2,
    token: (name) => style.getPropertyValue(name),
  };
  paintGround(sheet, frame.motion);
  paintLinks(sheet, frame);
  paintDots(sheet, frame);
  paintLabels(sheet, frame);
}
