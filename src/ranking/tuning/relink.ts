import type { LinkSettings } from "../../core/settings/links.js";
import { estimateLinks } from "../../links/estimate-links.js";
import { isLogged } from "../signals/airplay.js";
import type { RankerData } from "../signals/tables.js";
import { keepEntries } from "./keep-entries.js";

/** Judges the links afresh, from the listeners and from the counts of the logged stations that still have a fit. */
export function relink({ entities, listeners, linkSet }: RankerData, settings: LinkSettings): RankerData {
  const { candidates, catalogue, fits } = linkSet;
  const { positions, ...rows } = keepEntries(
    candidates,
    (at, parent) => candidates.exposure[at] > 0 && isLogged(fits.get(parent)),
  );
  const stations = {
    ...rows,
    hits: positions.map((at) => candidates.hits[at]),
    exposure: Float64Array.from(positions, (at) => candidates.exposure[at]),
  };
  const weekly = {
    offsets: new Uint32Array(positions.length + 1),
    weeks: new Uint16Array(0),
    hits: new Uint32Array(0),
  };
  return {
    entities,
    listeners,
    linkSet: estimateLinks({ entities, catalogue, stations, weekly, listeners }, settings),
  };
}
