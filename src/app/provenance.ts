import type { StationEvidence } from "../core/build.js";
import type { EntityRef } from "../core/kinds.js";
import type { Rows } from "../core/rows.js";
import { explainLink } from "../provenance/explain-link.js";
import type { LinkExplanation } from "../provenance/explanation.js";
import { endOf } from "../provenance/pair.js";
import type { View } from "./serving.js";

/** Reads of the build being explained, which the caller may batch. */
export interface EvidenceReader {
  station(parent: number): Promise<StationEvidence | null>;
  catalogue(): Promise<Rows>;
}

/** Explains a pair, reading from the store only what its parent needs. */
export async function explainPair(
  { graph, snapshot: { build } }: View,
  reader: EvidenceReader,
  parent: EntityRef,
  child: EntityRef,
): Promise<LinkExplanation> {
  const seeds = parent.kind === "Station" || parent.kind === "Artist" ? endOf(graph, parent).members : [];
  const stations = (await Promise.all(seeds.map((seed) => reader.station(seed)))).filter(
    (station) => station !== null,
  );
  const mayBePruned = (parent.kind === "Format" || parent.kind === "Genre") && build.settings.minLinks > 1;
  const catalogue = mayBePruned ? await reader.catalogue() : undefined;
  return explainLink({ graph, build, stations, catalogue }, parent, child);
}
