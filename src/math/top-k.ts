import { bisect } from "../core/bisect.js";

export interface ScoredEntity {
  entity: number;
  score: number;
}

/** The order of every list: the highest score first, and ties in index order. */
export function bestFirst(a: ScoredEntity, b: ScoredEntity): number {
  return b.score - a.score || a.entity - b.entity;
}

/** Keeps the `limit` best of the entities that it is offered. */
export class TopK {
  /** No lower score can get in. It rises once `limit` entities are held. */
  floor = -Infinity;
  /** In order from the moment that it is full. */
  private readonly held: ScoredEntity[] = [];

  constructor(private readonly limit: number) {}

  offer(entity: number, score: number): void {
    const { held, limit } = this;
    if (score < this.floor || limit < 1) return;
    const offered = { entity, score };
    if (held.length < limit) {
      if (held.push(offered) < limit) return;
      held.sort(bestFirst);
    } else {
      const place = bisect(0, held.length, (at) => bestFirst(offered, held[at]) < 0);
      held.splice(place, 0, offered);
      held.pop();
    }
    this.floor = held[held.length - 1].score;
  }

  /** Like `offer`, for an entity that may have been offered before. It keeps its higher score. */
  raise(entity: number, score: number): void {
    const at = this.held.findIndex((each) => each.entity === entity);
    if (at >= 0 && this.held[at].score >= score) return;
    if (at >= 0) this.held.splice(at, 1);
    this.offer(entity, score);
  }

  best(): ScoredEntity[] {
    return this.held.sort(bestFirst);
  }
}
