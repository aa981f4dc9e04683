import type { StationCounts } from "../core/counts.js";
import { kindOf, type Entities } from "../core/entities.js";
import type { EvidenceSource } from "../core/links.js";

/** A live station or a seed artist's, with its children in ascending order. */
export interface Station {
  parent: number;
  source: EvidenceSource;
  items: Uint32Array;
  hits: Uint32Array;
  exposure: Float64Array;
}

/** The stations that the logs name, as views of their counts. */
export function loggedStations(entities: Entities, counts: StationCounts): Station[] {
  const stations: Station[] = [];
  for (let parent = 0; parent < entities.keys.length; parent++) {
    const [start, end] = [counts.offsets[parent], counts.offsets[parent + 1]];
    if (!(start < end)) continue;
    stations.push({
      parent,
      source: kindOf(entities, parent) === "Station" ? "spins" : "completions",
      items: counts.items.subarray(start, end),
      hits: counts.hits.subarray(start, end),
      exposure: counts.exposure.subarray(start, end),
    });
  }
  return stations;
}
