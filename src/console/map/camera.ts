import { AT_REST, between, compose, drag, move, norm, ORIGIN, type Motion, type Point } from "./disk.js";
import { paint } from "./paint.js";
import { dotsInView, layOut, type Neighbourhood, type PlacedDot, type Scene } from "./scene.js";

const ANIMATION_MS = 450;
/** Panning stops where the scene's centre would be this close to the rim: there is nothing beyond. */
const MAX_DRIFT = 0.97;

/** The moving state of one map. It lives outside React, because it changes on every frame. */
export class Camera {
  private scene: Scene = { centreId: null, dots: [], links: [] };
  private motion: Motion = AT_REST;
  private arrival = 1;
  private hoveredId: string | null = null;
  private animation = 0;

  constructor(private readonly canvas: HTMLCanvasElement) {}

  get dots(): PlacedDot[] {
    return dotsInView(this.scene, this.motion, this.arrival);
  }

  /** How far the scene's centre has been panned from the middle: 0 not at all, 1 to the rim. */
  get drift(): number {
    return norm(move(this.motion, ORIGIN));
  }

  show(neighbourhood: Neighbourhood): void {
    this.scene = layOut(neighbourhood, this.dots);
    this.motion = AT_REST;
    this.arrival = 0;
    this.animate((progress) => (this.arrival = progress));
  }

  pan(from: Point, to: Point): void {
    this.stop();
    const motion = compose(this.motion, drag(from, to));
    if (norm(move(motion, ORIGIN)) < MAX_DRIFT) this.motion = motion;
    this.paint();
  }

  /** Glides until what is at `point` is in the middle. */
  glide(point: Point): void {
    const start = this.motion;
    this.arrival = 1;
    this.animate((progress) => (this.motion = compose(start, drag(point, between(point, ORIGIN, progress)))));
  }

  hover(id: string | null): void {
    if (id === this.hoveredId) return;
    this.hoveredId = id;
    this.paint();
  }

  stop(): void {
    cancelAnimationFrame(this.animation);
    this.arrival = 1;
  }

  paint(): void {
    const { scene, dots, motion, arrival, hoveredId } = this;
    paint(this.canvas, { scene, dots, motion, arrival, hoveredId });
  }

  private animate(step: (progress: number) => void): void {
    cancelAnimationFrame(this.animation);
    const end = performance.now() + (matchMedia("(prefers-reduced-motion)").matches ? 0 : ANIMATION_MS);
    const frame = (): void => {
      const left = Math.max(0, end - performance.now()) / ANIMATION_MS;
      step(1 - left ** 3);
      this.paint();
      if (left > 0) this.animation = requestAnimationFrame(frame);
    };
    frame();
  }
}
