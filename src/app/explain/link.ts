import type { BuildEvidence, Snapshot, StationEvidence } from "../../core/build.js";
import { cached } from "../../core/cached.js";
import type { OutsideWindow } from "../../core/counts.js";
import { refText, type EntityRef } from "../../core/kinds.js";
import type { Rows } from "../../core/rows.js";
import { explainLink } from "../../provenance/explain-link.js";
import type { LinkExplanation } from "../../provenance/explanation.js";
import { endOf } from "../../provenance/pair.js";
import type { View } from "../serving/serving.js";

type Dormant = BuildEvidence["outsideWindow"];

/** Reads of the build being explained, which the caller may batch. */
export interface EvidenceReader {
  station(parent: number): Promise<StationEvidence | null>;
  catalogue(): Promise<Rows>;
  dormant(): Promise<Dormant>;
}

/** This read is large, so a server makes it once for a build. */
const dormantByBuild = new WeakMap<Snapshot, Promise<Dormant>>();

/** The old plays of a parent that has no station in this build. */
async function dormantPlays(
  { graph, snapshot }: View,
  reader: EvidenceReader,
  parent: EntityRef,
): Promise<OutsideWindow | undefined> {
  if (snapshot.build.report.totals.outsideWindow === 0) return undefined;
  const dormant = await cached(dormantByBuild, snapshot, () =>
    reader.dormant().catch((error: unknown) => {
      dormantByBuild.delete(snapshot);
      throw error;
    }),
  );
  const entity = graph.find(parent);
  return dormant.get(refText(entity === undefined ? parent : { ...parent, key: graph.key(entity) }));
}

/** Explains a pair, reading from the store only what its parent needs. */
export async function explainPair(
  view: View,
  reader: EvidenceReader,
  parent: EntityRef,
  child: EntityRef,
): Promise<LinkExplanation> {
  const { graph } = view;
  const { build } = view.snapshot;
  if (parent.kind !== "Station" && parent.kind !== "Artist") {
    const mayBePruned = parent.kind !== "Track" && build.settings.minLinks > 1;
    const catalogue = mayBePruned ? await reader.catalogue() : undefined;
    return explainLink({ graph, build, stations: [], outside: [], catalogue }, parent, child);
  }
  const read = await Promise.all(endOf(graph, parent).members.map((seed) => reader.station(seed)));
  const stations = read.filter((station) => station !== null);
  const outside =
    stations.length > 0
      ? stations.map(({ outsideWindow }) => outsideWindow)
      : [await dormantPlays(view, reader, parent)];
  return explainLink(
    { graph, build, stations, outside: outside.filter((plays) => plays != null) },
    parent,
    child,
  );
}
