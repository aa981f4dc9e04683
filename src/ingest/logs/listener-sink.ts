import type { Listeners } from "../../core/counts.js";
import { Column } from "./column.js";
import type { Play, PlaySink } from "./count.js";

/** Builds the matrix of listeners. One who has no play inside the window gets no row. */
export class ListenerSink implements PlaySink {
  private readonly listeners: number[] = [];
  private readonly offsets = new Column(Uint32Array);
  private readonly items = new Column(Uint32Array);
  private readonly plays = new Column(Uint32Array);
  private readonly lastPlayedAt = new Column(Uint32Array);
  private listener = -1;
  private entity = -1;

  add({ parent, entity, hits, played }: Play): void {
    if (parent === this.listener && entity === this.entity) {
      this.plays.addToLast(hits);
      this.lastPlayedAt.setLast(played);
      return;
    }
    if (parent !== this.listener) {
      this.listeners.push(parent);
      this.offsets.push(this.items.length);
    }
    this.listener = parent;
    this.entity = entity;
    this.items.push(entity);
    this.plays.push(hits);
    this.lastPlayedAt.push(played);
  }

  finish(keys: string[]): Listeners {
    this.offsets.push(this.items.length);
    return {
      keys: this.listeners.map((listener) => keys[listener]),
      offsets: this.offsets.finish(),
      items: this.items.finish(),
      plays: this.plays.finish(),
      lastPlayedAt: this.lastPlayedAt.finish(),
    };
  }
}
