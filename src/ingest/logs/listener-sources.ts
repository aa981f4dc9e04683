import { cached } from "../../core/cached.js";
import { HorotoneError } from "../../core/errors.js";
import type { ListenerSource } from "../../core/ingest-report.js";
import { plainHeader } from "../../tables/headers.js";
import { countText } from "../../text/numbers.js";
import type { InputFile } from "../input-files.js";
import { foldersOf } from "../owners.js";

/** Files of one source agree on these. Their other columns may come and go, as the keys of JSON do. */
const SHAPE = ["user", "track_id", "artist_id", "artist", "title", "played_at", "plays"];

interface Source {
  files: InputFile[];
  listeners: number;
  latest: number;
}

/** Counts the listeners of each shape of file, and finds the ids that two shapes share. */
export class ListenerSources {
  private readonly sources = new Map<string, Source>();
  private readonly sourceOf: Source[] = [];
  private listener = -1;
  /** The first file that has the current listener. */
  private first!: InputFile;
  private readonly shared = new Set<number>();
  private clash: InputFile[] | undefined;

  constructor(private readonly files: InputFile[]) {
    for (const file of files.filter(({ input }) => input === "listens")) {
      const headers = SHAPE.map((column) => plainHeader(file.report.columns[column] ?? ""));
      // A log is cut into files by date, but totals in folders of their own are separate sets.
      const folders =
        "played_at" in file.matched ? [] : foldersOf(file.path).filter((name) => !name.includes("="));
      const shape = JSON.stringify([headers, file.owner ? [] : [file.label, folders]]);
      this.sourceOf[file.id] = cached(this.sources, shape, () => ({ files: [], listeners: 0, latest: -1 }));
      this.sourceOf[file.id].files.push(file);
    }
  }

  /** Takes the rows inside the window, ordered by listener. */
  see(listener: number, id: number): void {
    const source = this.sourceOf[id];
    if (source.latest === listener) return;
    source.latest = listener;
    source.listeners++;
    const file = this.files[id];
    if (listener !== this.listener) {
      this.listener = listener;
      this.first = file;
    } else if (!(file.owner && this.first.owner) && !file.label) {
      // One person's exports go by a name that someone chose, and so does a label. Other ids meet by chance.
      this.shared.add(listener);
      this.clash ??= [this.first, file].sort((a, b) => a.id - b.id);
    }
  }

  finish(keys: string[], joinListeners = false): ListenerSource[] {
    if (this.clash && !joinListeners) {
      const [first, second] = this.clash;
      const [example] = this.shared;
      throw new HorotoneError(
        "BAD_INPUT_FILE",
        `${first.path} and ${second.path} look like different sets but share listener ids, such as ${keys[example]} ` +
          `(${countText(this.shared.size)} in all). If they are the same people, pass --join-listeners. If they are ` +
          `not, put a name before one source, as in --listens other=${second.path}, and its listeners become other:${keys[example]} and so on.`,
      );
    }
    return [...this.sources.values()].map(({ files, listeners }) => ({
      files: files.map(({ id }) => id),
      listeners,
    }));
  }
}
