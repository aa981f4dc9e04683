import { cached } from "../../core/cached.js";
import type { Counts, OutsideWindow } from "../../core/counts.js";
import { refText, type RefText } from "../../core/kinds.js";
import { DAY_SECONDS } from "../../core/time.js";
import { dayText } from "../../text/dates.js";
import type { Draft } from "../identity/drafts.js";
import { Column } from "./column.js";
import type { Play, PlaySink } from "./count.js";

const WEEK_SECONDS = 7 * DAY_SECONDS;
const NEVER = -1;

/**
 * The days that several count rows of one track cover. Rows of different dates or files are different periods and
 * add up, as do repeats of one spelling. Two spellings in one period were counted over the same days.
 */
function coveredDays(rows: Play[]): number {
  if (rows.length === 1) return rows[0].exposure;
  const periods = new Map<number, Map<number, number>>();
  for (const { played, file, item, exposure } of rows) {
    const spellings = cached(periods, played || -1 - file, () => new Map());
    spellings.set(item, (spellings.get(item) ?? 0) + exposure);
  }
  return [...periods.values()].reduce((days, spellings) => days + Math.max(...spellings.values()), 0);
}

/** Builds the counts of live stations and then of seed artists, which is the order of their entities. */
export class StationSink implements PlaySink {
  private readonly offsets: Uint32Array;
  private readonly items = new Column(Uint32Array);
  private readonly hits = new Column(Uint32Array);
  private readonly exposure = new Column(Float64Array);
  private readonly weekOffsets = new Column(Uint32Array);
  private readonly weeks = new Column(Uint16Array);
  private readonly weekHits = new Column(Uint32Array);
  private readonly sourceFiles = new Map<number, number[]>();
  private readonly outside: { parent: number; entity: number; plays: number; played: number }[] = [];

  // The station being read.
  private parent = NEVER;
  private isLive = false;
  private readonly files = new Set<number>();
  private readonly loggedDays = new Set<number>();
  /** For each of its tracks, the day of the first spin that has no `days`, and the exposure that its rows state. */
  private firstDays: number[] = [];
  private stated: number[] = [];

  // The track being read.
  private entity = NEVER;
  private week = NEVER;
  private countRows: Play[] = [];

  constructor(
    private readonly drafts: Draft[],
    entityCount: number,
    private readonly startsAt: number,
  ) {
    this.offsets = new Uint32Array(entityCount + 1);
  }

  add(play: Play): void {
    const { parent, entity, played, hits, exposure } = play;
    if (parent !== this.parent || entity !== this.entity) this.openTrack(play);
    const track = this.stated.length - 1;
    this.hits.addToLast(hits);
    this.files.add(play.file);
    if (!this.isLive) {
      this.stated[track] += exposure;
    } else if (exposure > 0) {
      this.countRows.push({ ...play });
    } else {
      const day = Math.floor(played / DAY_SECONDS);
      this.loggedDays.add(day);
      if (this.firstDays[track] === NEVER) this.firstDays[track] = day;
    }
    if (played === 0 || hits === 0) return;
    const week = Math.floor((played - this.startsAt) / WEEK_SECONDS);
    if (week !== this.week) {
      this.weeks.push((this.week = week));
      this.weekHits.push(0);
    }
    this.weekHits.addToLast(hits);
  }

  addOutside({ parent, entity, hits, exposure, played }: Play): void {
    if (parent === this.parent && entity === this.entity) return;
    if (!this.endsOutsideWith(parent, entity)) this.outside.push({ parent, entity, plays: 0, played });
    const last = this.outside[this.outside.length - 1];
    last.plays += this.drafts[parent].kind === "Station" ? hits : exposure;
    last.played = played;
  }

  private endsOutsideWith(parent: number, entity: number): boolean {
    const last = this.outside.at(-1);
    return last?.parent === parent && last.entity === entity;
  }

  private openTrack({ parent, entity }: Play): void {
    this.closeTrack();
    if (parent !== this.parent) {
      this.closeStation();
      this.parent = parent;
      this.isLive = this.drafts[parent].kind === "Station";
    }
    if (this.endsOutsideWith(parent, entity)) this.outside.pop();
    this.entity = entity;
    this.week = NEVER;
    this.items.push(entity);
    this.hits.push(0);
    this.weekOffsets.push(this.weeks.length);
    this.firstDays.push(NEVER);
    this.stated.push(0);
  }

  private closeTrack(): void {
    if (this.countRows.length === 0) return;
    this.stated[this.stated.length - 1] = coveredDays(this.countRows);
    this.countRows = [];
  }

  /** A track was exposed on each day that the station logged, from the track's first spin to the window's end. */
  private closeStation(): void {
    if (this.parent === NEVER) return;
    const daysLeft = new Map(
      [...this.loggedDays].sort((a, b) => b - a).map((day, later) => [day, later + 1]),
    );
    this.stated.forEach((stated, track) =>
      this.exposure.push(stated + (daysLeft.get(this.firstDays[track]) ?? 0)),
    );
    this.offsets[this.parent + 1] = this.stated.length;
    this.sourceFiles.set(
      this.parent,
      [...this.files].sort((a, b) => a - b),
    );
    this.files.clear();
    this.loggedDays.clear();
    this.firstDays = [];
    this.stated = [];
  }

  /** Call this once the drafts have their names. */
  finish(): Pick<Counts, "stations" | "weekly" | "outsideWindow" | "sourceFiles"> {
    this.closeTrack();
    this.closeStation();
    const { offsets } = this;
    for (let row = 1; row < offsets.length; row++) offsets[row] += offsets[row - 1];
    this.weekOffsets.push(this.weeks.length);
    return {
      stations: {
        offsets,
        items: this.items.finish(),
        hits: this.hits.finish(),
        exposure: this.exposure.finish(),
      },
      weekly: {
        offsets: this.weekOffsets.finish(),
        weeks: this.weeks.finish(),
        hits: this.weekHits.finish(),
      },
      outsideWindow: this.describeOutside(),
      sourceFiles: this.sourceFiles,
    };
  }

  private describeOutside(): Map<RefText, OutsideWindow> {
    const byParent = new Map<number, OutsideWindow>();
    const days = new Map<number, string>();
    for (const { parent, entity, plays, played } of this.outside) {
      const tracks = cached(byParent, parent, () => ({
        trackKeys: [],
        trackNames: [],
        plays: [],
        lastPlayed: [],
      }));
      tracks.trackKeys.push(this.drafts[entity].key);
      tracks.trackNames.push(this.drafts[entity].name);
      tracks.plays.push(plays);
      tracks.lastPlayed.push(cached(days, Math.floor(played / DAY_SECONDS), () => dayText(played)));
    }
    return new Map([...byParent].map(([parent, tracks]) => [refText(this.drafts[parent]), tracks]));
  }
}
