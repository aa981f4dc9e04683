import type { BuildEvidence } from "../../core/build.js";
import { kindRange } from "../../core/entities.js";
import type { Progress } from "../../core/progress.js";
import { batches, inLanes, ranges } from "../batches.js";
import type { Run } from "../database.js";
import type { StoredBuild } from "../stored-build.js";
import { countLinked, LINK_STATEMENTS, linkRows, rejectedRow, type LinkRow } from "../link-rows.js";

const ROWS_PER_BATCH = 10_000;
/** List entries cost about a fifth as much to write as relationships. */
const LIST_ENTRIES_PER_ROW = 5;

/** The part of a build that analysts query: nodes, relationships, and what they need to trace a link. */
export class GraphWriter {
  /** Runs a statement with the build's `$firstId`. */
  private readonly write: Run;

  constructor(
    write: Run,
    private readonly build: StoredBuild,
    private readonly evidence: BuildEvidence,
    private readonly progress: Progress,
  ) {
    this.write = (name, parameters) => write(name, { firstId: build.firstId, ...parameters });
  }

  async writeAll(): Promise<void> {
    await this.entities();
    await this.provenance();
    await this.performers();
    await this.links();
    await this.rejected();
  }

  /** Writes the links again, once they have been deleted. `formerSeeds` first lose what said how theirs were fitted. */
  async rewriteLinks(formerSeeds: readonly number[]): Promise<void> {
    await inLanes(
      batches(formerSeeds, () => 1, ROWS_PER_BATCH),
      (parents) => this.write("delete/provenance", { parents }),
    );
    await this.provenance();
    await this.links();
    await this.rejected();
  }

  private entities(): Promise<void> {
    const { keys, names, plays } = this.evidence.entities;
    const { id: buildId, firstTrack } = this.build;
    return inLanes(ranges({ start: 0, end: keys.length }, ROWS_PER_BATCH), async ({ start, end }) => {
      const columns = { keys: keys.slice(start, end), names: names.slice(start, end) };
      await this.write("write/entities", {
        buildId,
        firstTrack,
        start,
        ...columns,
        plays: Array.from(plays.subarray(start, end)),
      });
      this.progress("Writing nodes", end, keys.length);
    });
  }

  /** A station or seed artist says how, and from what, its prior was fitted. */
  private provenance(): Promise<void> {
    const { linkSet, sourceFiles, report, window } = this.evidence;
    const filesOf = (parent: number): string[] =>
      (sourceFiles.get(parent) ?? []).map((file) => report.files[file].path);
    const weigh = ([parent]: [number, unknown]): number => 1 + filesOf(parent).length / LIST_ENTRIES_PER_ROW;
    return inLanes(batches(linkSet.fits, weigh, ROWS_PER_BATCH), (fits) => {
      const parents = fits.map(([parent, fit]) => ({
        parent,
        properties: { ...fit, sourceFiles: filesOf(parent) },
      }));
      return this.write("write/provenance", { parents, window });
    });
  }

  private performers(): Promise<void> {
    const { entities } = this.evidence;
    const { offsets, items } = entities.performers;
    const tracks = kindRange(entities, "Track");
    return inLanes(ranges(tracks, ROWS_PER_BATCH), async ({ start, end }) => {
      await this.write("write/performers", {
        start,
        offsets: Array.from(offsets.subarray(start, end + 1), (offset) => offset - offsets[start]),
        artists: Array.from(items.subarray(offsets[start], offsets[end])),
      });
      this.progress("Writing performers", end - tracks.start, tracks.end - tracks.start);
    });
  }

  private async links(): Promise<void> {
    const total = countLinked(this.evidence.linkSet);
    let done = 0;
    const weigh = ({ children, trackKeys = [] }: LinkRow): number =>
      children.length + trackKeys.reduce((sum, keys) => sum + keys.length, 0) / LIST_ENTRIES_PER_ROW;
    for (const statement of LINK_STATEMENTS) {
      await inLanes(batches(linkRows(this.evidence, statement), weigh, ROWS_PER_BATCH), async (rows) => {
        await this.write(`write/links/${statement.name}`, { rows });
        for (const { children } of rows) done += children.length;
        this.progress("Writing links", done, total);
      });
    }
  }

  private rejected(): Promise<void> {
    const { linkSet } = this.evidence;
    const { offsets } = linkSet.candidates;
    const weigh = (parent: number): number => (offsets[parent + 1] - offsets[parent]) / LIST_ENTRIES_PER_ROW;
    let done = 0;
    return inLanes(batches(linkSet.fits.keys(), weigh, ROWS_PER_BATCH), async (parents) => {
      await this.write("write/rejected", { rows: parents.map((parent) => rejectedRow(linkSet, parent)) });
      this.progress("Writing near misses", (done += parents.length), linkSet.fits.size);
    });
  }
}
