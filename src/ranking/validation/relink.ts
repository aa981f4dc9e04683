import type { LinkSettings } from "../../core/settings/links.js";
import { estimateLinks } from "../../links/estimate-links.js";
import { isLogged } from "../../links/histories.js";
import type { RankerData } from "../signals/tables.js";
import { keepEntries } from "./keep-entries.js";

/** Judges the links afresh, from the listeners and from the counts of the logged stations that still have a fit. */
export function relink<Data extends RankerData>(
  data: Data,
  settings: LinkSettings,
  judge = estimateLinks,
): Data {
  const { entities, listeners } = data;
  const { candidates, catalogue, fits, weekly: before } = data.linkSet;
  const { positions, ...rows } = keepEntries(
    candidates,
    (at, parent) => candidates.exposure[at] > 0 && isLogged(fits.get(parent)),
  );
  const stations = {
    ...rows,
    hits: positions.map((at) => candidates.hits[at]),
    exposure: Float64Array.from(positions, (at) => candidates.exposure[at]),
  };
  const offsets = new Uint32Array(positions.length + 1);
  positions.forEach(
    (at, row) => (offsets[row + 1] = offsets[row] + before.offsets[at + 1] - before.offsets[at]),
  );
  const weekly = { offsets, weeks: new Uint16Array(offsets.at(-1)!), hits: new Uint32Array(offsets.at(-1)!) };
  positions.forEach((at, row) => {
    for (let from = before.offsets[at], to = offsets[row]; to < offsets[row + 1]; from++, to++) {
      weekly.weeks[to] = before.weeks[from];
      weekly.hits[to] = before.hits[from];
    }
  });
  return { ...data, linkSet: judge({ entities, catalogue, stations, weekly, listeners }, settings) };
}
