import type { ScoredEntity } from "../../core/overlay.js";

/** Keeps the few best of many entities: highest score first, ties in index order, each entity once. */
export class Leaders {
  readonly ranked: ScoredEntity[] = [];
  /** No lower score can get in. */
  floor = -Infinity;

  constructor(private readonly limit: number) {}

  offer(entity: number, score: number): void {
    if (score < this.floor) return;
    const { ranked } = this;
    let place = ranked.length;
    while (place > 0 && (ranked[place - 1].score - score || entity - ranked[place - 1].entity) < 0) place--;
    if (place >= this.limit) return;
    const held = ranked.findIndex((leader) => leader.entity === entity);
    if (held >= 0 && held < place) return;
    if (held >= 0) ranked.splice(held, 1);
    ranked.splice(place, 0, { entity, score });
    if (ranked.length > this.limit) ranked.pop();
    if (ranked.length === this.limit) this.floor = ranked[this.limit - 1].score;
  }
}
