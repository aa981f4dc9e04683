import { DAY_SECONDS } from "../../core/time.js";

/** Spotify counts a stream as a play from 30 seconds on. */
export const SHORTEST_PLAY_SECONDS = 30;
/** A longer "track" is more likely a duration in milliseconds. */
const LONGEST_TRACK_SECONDS = 3600;
/** A crossfade lets a track begin again a little before its end. */
const BEFORE_CROSSFADE = 0.9;

/** How one file writes its times. */
export interface Clock {
  /** 1 for seconds, 60 for minutes, or a day. */
  step: number;
  /** Its times are those at which plays ended. */
  atEnd: boolean;
}

/**
 * Tells new plays from further records of the same play, given the rows of one track for one station or listener in
 * order of time. Within a file, a row is the same play while the track has had no time to end, unless the file has
 * dates alone. Across files, each play absorbs at most one row of each other file, so the file that has most decides.
 */
export class Repeats {
  /** The time and the file of each play so far. Only the first `count` are of this track. */
  private readonly times: number[] = [];
  private readonly files: number[] = [];
  private count = 0;
  private track = 0;
  /** For each file: the track that it last had, its last play of it, and the first play that it may still repeat. */
  private readonly states: { track: number; played: number; seconds: number; next: number }[];

  constructor(private readonly clocks: Clock[]) {
    this.states = clocks.map(() => ({ track: -1, played: 0, seconds: 0, next: 0 }));
  }

  nextTrack(): void {
    this.track++;
    this.count = 0;
  }

  /** `heard` is how long the row says that it played and `duration` the track's length, in seconds, or 0. */
  isRepeat(file: number, played: number, heard: number, duration: number): boolean {
    const { step, atEnd } = this.clocks[file];
    const state = this.states[file];
    const length = duration > 0 && duration <= LONGEST_TRACK_SECONDS ? duration : heard;
    // Someone who has heard most of a track may start it again before its end. Less may be one part of a play.
    const known = heard > length / 2 ? Math.min(heard, length) : length;
    const seconds = known > 0 && known <= LONGEST_TRACK_SECONDS ? known : SHORTEST_PLAY_SECONDS;
    if (state.track !== this.track) {
      state.track = this.track;
      state.next = 0;
    } else if (step < DAY_SECONDS) {
      const between = Math.floor((atEnd ? seconds : state.seconds) / step) * step;
      if (played === state.played || played - state.played < BEFORE_CROSSFADE * between) return true;
    }
    state.played = played;
    state.seconds = seconds;

    while (state.next < this.count) {
      const at = state.next++;
      const other = this.clocks[this.files[at]];
      const apart = other.atEnd === atEnd ? BEFORE_CROSSFADE * seconds : seconds + 60;
      const reach =
        other.step === DAY_SECONDS || step === DAY_SECONDS ? other.step : Math.max(apart, other.step, step);
      if (played - this.times[at] < reach) return true;
    }
    this.times[this.count] = played;
    this.files[this.count] = file;
    state.next = ++this.count;
    return false;
  }
}
