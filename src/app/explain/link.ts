import DataLoader from "dataloader";
import type { BuildEvidence, StationEvidence } from "../../core/build.js";
import { boundedCache } from "../../core/cached.js";
import { refText, type EntityRef } from "../../core/kinds.js";
import { Outcome } from "../../core/links.js";
import type { Rows } from "../../core/rows.js";
import { hasBuiltLink, type Link } from "../../graph/links.js";
import { bestCandidate, type Candidate } from "../../provenance/candidate.js";
import { explainLink } from "../../provenance/explain-link.js";
import type { LinkExplanation } from "../../provenance/explanation.js";
import type { LoadedBuild, View } from "../serving/view.js";

const CACHED_STATION_MEGABYTES = 64;

/** Roughly the memory that a station's evidence takes. */
function bytesOf([station]: StationEvidence[]): number {
  if (!station) return 0;
  const { candidates, weekly, artistSums, outsideWindow } = station;
  const columns = [candidates, weekly, artistSums].flatMap(
    (table) => Object.values(table) as ArrayBufferView[],
  );
  return columns.reduce(
    (sum, { byteLength }) => sum + byteLength,
    2000 + 250 * (outsideWindow?.plays.length ?? 0),
  );
}

/** Gives a parent's station, or none. All that are asked for in one tick share one round trip, and recent ones are kept. */
function stationReader({ store, id }: LoadedBuild): (parent: number) => Promise<StationEvidence[]> {
  const recent = boundedCache<number, StationEvidence[]>(CACHED_STATION_MEGABYTES, bytesOf);
  const loader: DataLoader<number, StationEvidence[]> = new DataLoader(async (parents) => {
    const read = await store
      .readStations(id, parents)
      .finally(() => parents.forEach((parent) => loader.clear(parent)));
    const stations = read.map((station) => (station ? [station] : []));
    parents.forEach((parent, at) => recent.set(parent, stations[at]));
    return stations;
  });
  return async (parent) => recent.get(parent) ?? loader.load(parent);
}

/** The stations of a parent and of those merged into it. */
async function stationsOf({ build, graph }: View, parent: number | undefined): Promise<StationEvidence[]> {
  if (parent === undefined || !["Station", "Artist"].includes(graph.kind(parent))) return [];
  return (await Promise.all(graph.builtMembers(parent).map(build.once(stationReader)))).flat();
}

function readDormant({ store, id }: LoadedBuild): Promise<BuildEvidence["outsideWindow"]> {
  return store.readDormant(id);
}

function readCatalogue({ store, id }: LoadedBuild): Promise<Rows> {
  return store.readCatalogue(id);
}

/** Decides when to read, and when to do the work that follows. One read may answer thousands of fields at once. */
export interface Pace {
  caughtUp(): Promise<void>;
  run<Result>(work: () => Result): Result | Promise<Result>;
}

const AT_ONCE: Pace = { caughtUp: async () => {}, run: (work) => work() };

/** The counts behind a link. Undefined for one from the catalogue or from a rule. */
export async function linkCandidate(
  view: View,
  { parent, child }: Link,
  pace = AT_ONCE,
): Promise<Candidate | undefined> {
  if (!hasBuiltLink(view.graph, parent, child)) return undefined;
  await pace.caughtUp();
  const stations = await stationsOf(view, parent);
  const candidate = await pace.run(() => bestCandidate(view.graph, stations, child));
  return candidate?.outcome === Outcome.linked ? candidate : undefined;
}

/** Explains a pair, reading from the store only what its parent needs. */
export async function explainPair(
  view: View,
  parent: EntityRef,
  child: EntityRef,
  pace = AT_ONCE,
): Promise<LinkExplanation> {
  const { graph } = view;
  const { build } = view.snapshot;
  const entity = graph.find(parent);
  await pace.caughtUp();
  const stations = await stationsOf(view, entity);
  const outside = stations.map(({ outsideWindow }) => outsideWindow);
  const hasPlays = parent.kind === "Station" || parent.kind === "Artist";
  if (hasPlays && stations.length === 0 && build.report.totals.outsideWindow > 0) {
    const dormant = await view.build.readOnce(readDormant);
    const refs = entity === undefined ? [parent] : graph.members(entity).map((member) => graph.ref(member));
    outside.push(...refs.map((ref) => dormant.get(refText(ref)) ?? null));
  }
  const mayBePruned = (parent.kind === "Format" || parent.kind === "Genre") && build.settings.minLinks > 1;
  const catalogue = mayBePruned ? await view.build.readOnce(readCatalogue) : undefined;
  const sources = { graph, build, stations, outside: outside.filter((plays) => plays !== null), catalogue };
  return pace.run(() => explainLink(sources, parent, child));
}
