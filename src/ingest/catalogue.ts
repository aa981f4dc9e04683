import { cached } from "../core/cached.js";
import type { EntityDetails } from "../core/entities.js";
import { CAUSE, FLAW_CAUSES } from "./causes.js";
import { dayText, settleDateOrder, type DateOrder } from "../text/dates.js";
import { putPrimaryFirst } from "./identity/genres.js";
import { CARD_COLUMNS, cellValue, Mention, MENTION_COLUMNS, readCard } from "./identity/mention.js";
import { FROM_CATALOGUE, type StationMention } from "./identity/stations.js";
import { reject, type InputFile } from "./input-files.js";
import { cleanText } from "../text/names.js";
import type { RejectedRow, RejectLister } from "./rejects.js";
import { eachRecord } from "../tables/table.js";
import { readFlag, readList, ROUNDED_ID } from "../text/values.js";
import type { Workspace } from "../tables/workspace.js";

const BETWEEN_CODES = /(?<=\b[A-Z]{2})[ /](?=[A-Z]{2}\b)/g;
const IS_ROUNDED = new RegExp(`^${ROUNDED_ID}$`);
const EVERYWHERE = /^(?:all|\*|ww|world(?:wide)?|global)$/i;

/** The rows of `--stations`, `--artists` and `--tracks`. */
export class Catalogue {
  readonly mentions: Mention[] = [];
  readonly byTrackId = new Map<string, Mention>();
  readonly stations: StationMention[] = [];
  private readonly rejected = new Map<InputFile, RejectedRow[]>();
  private readonly seen = new Set<string>();
  private readonly lists = new Map<string, string[]>();

  static async read(files: InputFile[], workspace: Workspace, dateOrder?: DateOrder): Promise<Catalogue> {
    const catalogue = new Catalogue();
    for (const file of files) await catalogue.readFile(file, workspace);
    const readers = files.map(({ dates }) => dates);
    return settleDateOrder(readers, dateOrder) ? Catalogue.read(files, workspace, dateOrder) : catalogue;
  }

  readonly listRejects: RejectLister = async (file, visit) => visit(this.rejected.get(file) ?? []);

  private async readFile(file: InputFile, workspace: Workspace): Promise<void> {
    const { report, matched, layout } = file;
    Object.assign(report, { read: 0, used: 0, duplicate: 0, rejected: 0 });
    file.rejects.clear();
    const used = Object.values(matched) as number[];
    const others = [...layout.headers.entries()].filter(([at, header]) => header && !used.includes(at));
    const first = this.mentions.length;

    await eachRecord(file, workspace, (cells, record, flaw) => {
      report.read++;
      const cell = (column: string): string => cells[matched[column] ?? cells.length] ?? "";
      const isHeader = used.every((at) => cells[at].trim() === layout.headers[at]);
      const attributes = others
        .map(([at, header]) => [header, cleanText(cells[at])])
        .filter(([, value]) => value);
      const outcome =
        FLAW_CAUSES[flaw] ||
        (isHeader && CAUSE.header) ||
        (file.input === "stations" ? this.addStation(cell) : this.addMention(file, cell, attributes));
      if (typeof outcome === "string") {
        report[outcome]++;
        return;
      }
      reject(file, outcome);
      cached(this.rejected, file, () => []).push({
        record,
        cause: outcome,
        values: used.map((at) => cells[at]),
      });
    });
    putPrimaryFirst(
      this.mentions.slice(first).flatMap(({ details }) => (details?.genres ? [details.genres] : [])),
    );
  }

  private isNew(identity: string): boolean {
    return this.seen.size < this.seen.add(identity).size;
  }

  private addStation(cell: (column: string) => string): "used" | "duplicate" | number {
    const [id, name, format] = ["station", "name", "format"].map((column) => cellValue(cell(column)));
    if (!id) return CAUSE.noStation;
    if (!this.isNew(`station\n${id}\n${format}`)) return "duplicate";
    this.stations.push({ id, name, format, lastSeen: FROM_CATALOGUE, rows: 1, inBuild: true });
    return "used";
  }

  private addMention(
    file: InputFile,
    cell: (column: string) => string,
    attributes: string[][],
  ): "used" | "duplicate" | number {
    const mention = new Mention(MENTION_COLUMNS.map(cell), "catalogue", file.source);
    const { trackId, artistId, artist, title } = mention;
    if (!artist && !artistId) return CAUSE.noArtist;
    if (IS_ROUNDED.test(trackId) || IS_ROUNDED.test(artistId)) return CAUSE.roundedId;
    if (file.input === "tracks" && !title) return CAUSE.noTitle;
    const details = readCard(CARD_COLUMNS.map(cell)) ?? {};
    if (!this.readRights(file, cell, details)) return CAUSE.badRights;
    // An artist may have a row for each of its genres.
    const isNew = trackId
      ? cached(this.byTrackId, trackId, () => mention) === mention
      : this.isNew([artistId, artist, title, cell("genres")].join("\n"));
    if (!isNew) return "duplicate";
    const genres = this.list(cell("genres"));
    if (genres.length > 0) details.genres = [...genres];
    if (attributes.length > 0) details.attributes = Object.fromEntries(attributes) as Record<string, string>;
    mention.details = Object.keys(details).length > 0 ? details : null;
    mention.inBuild = true;
    this.mentions.push(mention);
    return "used";
  }

  private list(cell: string): string[] {
    return cached(this.lists, cell, () => readList(cellValue(cell)));
  }

  /** Adds the rating, markets and availability to `details`. False if one of them cannot be read. */
  private readRights(
    { dates }: InputFile,
    cell: (column: string) => string,
    details: EntityDetails,
  ): boolean {
    const explicit = cellValue(cell("explicit"));
    if (explicit) details.explicit = readFlag(explicit);
    if (explicit && details.explicit === undefined) return false;

    // The brackets keep Namibia's `NA` from being taken for a missing value.
    const markets = this.list(
      cell("markets").toUpperCase().replace(BETWEEN_CODES, ",").replace(/^NA$/, "[NA]"),
    );
    if (markets.length > 0 && !markets.some((market) => EVERYWHERE.test(market))) details.markets = markets;
    if (details.markets?.some((market) => !/^[A-Z]{2}$/.test(market))) return false;

    for (const [column, field] of [
      ["available_from", "availableFrom"],
      ["available_to", "availableTo"],
    ] as const) {
      const text = cellValue(cell(column));
      if (!text) continue;
      const seconds = dates.read(text);
      if (Number.isNaN(seconds)) return false;
      details[field] = dayText(seconds);
    }
    return true;
  }
}
