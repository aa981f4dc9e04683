import { useEffect, useRef, useState, type KeyboardEvent, type PointerEvent, type ReactNode } from "react";
import { Camera } from "./camera.js";
import { norm, ORIGIN, scaled, type Point } from "./disk.js";
import { DISK_SHARE } from "./paint.js";
import { dotNear, type Neighbourhood, type PlacedDot } from "./scene.js";

/** In units of the disk's radius: how near a pointer must be to a dot, and how far a click may slip. */
const POINTER_REACH = 0.05;
const CLICK_SLIP = 0.015;
/** A pointer nearer the rim pulls as if it were here, since the rim is infinitely far away. */
const MAX_GRIP = 0.92;
/** Past this drift the loaded neighbourhood is running out, so the one now in view is fetched. */
const RECENTRE_DRIFT = 0.85;
const ARROW_STEPS: Record<string, Point | undefined> = {
  ArrowLeft: { x: 0.15, y: 0 },
  ArrowRight: { x: -0.15, y: 0 },
  ArrowUp: { x: 0, y: 0.15 },
  ArrowDown: { x: 0, y: -0.15 },
};

function pointerAt({ currentTarget, clientX, clientY }: PointerEvent): Point {
  const { left, top, width } = currentTarget.getBoundingClientRect();
  return scaled({ x: clientX - left - width / 2, y: clientY - top - width / 2 }, 2 / (width * DISK_SHARE));
}

function grip(point: Point): Point {
  return scaled(point, Math.min(1, MAX_GRIP / norm(point)));
}

interface Props {
  neighbourhood: Neighbourhood;
  onCentre: (id: string) => void;
  onHover?: (id: string | null) => void;
}

/** The Poincaré disk: drag or use the arrow keys to pan, click or press Enter to recentre. */
export function DiskView({ neighbourhood, onCentre, onHover }: Props): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const gesture = useRef<{ start: Point; last: Point; dragging: boolean } | null>(null);
  const [camera, setCamera] = useState<Camera>();

  useEffect(() => {
    const created = new Camera(canvas.current!);
    const repaint = (): void => created.paint();
    const resizing = new ResizeObserver(repaint);
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    resizing.observe(canvas.current!);
    scheme.addEventListener("change", repaint);
    void document.fonts.ready.then(repaint);
    setCamera(created);
    return () => {
      created.stop();
      resizing.disconnect();
      scheme.removeEventListener("change", repaint);
    };
  }, []);

  useEffect(() => camera?.show(neighbourhood), [camera, neighbourhood]);

  function dotAt(point: Point, reach?: number): PlacedDot | undefined {
    return camera && dotNear(camera.dots, point, reach);
  }

  function hover(dot: PlacedDot | undefined): void {
    canvas.current!.classList.toggle("over-dot", dot !== undefined);
    camera?.hover(dot?.id ?? null);
    onHover?.(dot?.id ?? null);
  }

  function centreOn(dot: PlacedDot | undefined): void {
    if (!dot) return;
    hover(undefined);
    camera?.glide(dot.point);
    if (dot.id !== neighbourhood.centreId) onCentre(dot.id);
  }

  function followView(): void {
    if (camera && camera.drift > RECENTRE_DRIFT) centreOn(dotAt(ORIGIN));
  }

  function press(event: PointerEvent): void {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    gesture.current = { start: pointerAt(event), last: pointerAt(event), dragging: false };
  }

  function slide(event: PointerEvent): void {
    const [at, held] = [pointerAt(event), gesture.current];
    if (!held) return hover(dotAt(at, POINTER_REACH));
    held.dragging ||= Math.hypot(at.x - held.start.x, at.y - held.start.y) > CLICK_SLIP;
    if (!held.dragging) return;
    camera?.pan(grip(held.last), grip(at));
    held.last = at;
  }

  function release(event: PointerEvent): void {
    if (gesture.current?.dragging) followView();
    else if (gesture.current) centreOn(dotAt(pointerAt(event), POINTER_REACH));
    gesture.current = null;
  }

  function type(event: KeyboardEvent): void {
    const step = ARROW_STEPS[event.key];
    if (event.key === "Enter") centreOn(dotAt(ORIGIN));
    if (!step) return;
    event.preventDefault();
    camera?.pan(ORIGIN, step);
    hover(dotAt(ORIGIN));
  }

  return (
    <canvas
      ref={canvas}
      className="disk"
      role="application"
      aria-label="Map. Arrow keys pan, and Enter recentres on the entity in the middle."
      tabIndex={0}
      onPointerDown={press}
      onPointerMove={slide}
      onPointerUp={release}
      onPointerCancel={() => (gesture.current = null)}
      onPointerLeave={() => hover(undefined)}
      onKeyDown={type}
      onKeyUp={followView}
    />
  );
}
