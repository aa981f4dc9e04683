import type { Entities } from "../core/entities.js";
import type { Links, LinkSet } from "../core/links.js";
import type { Rows } from "../core/rows.js";
import type { LinkSettings } from "../core/settings/links.js";
import { audienceOf, listenerCounts, publicHistories } from "../links/histories.js";

/** What a build knows of its entities before it has vectors. */
export interface Evidence {
  entities: Entities;
  links: Links;
  linkSet: LinkSet;
  /** The part of each listener's history that may be learnt from. */
  histories: Rows;
  /** For each entity, its listeners plus its spins and completions. */
  audience: Float32Array;
}

export function evidenceOf<Data extends Omit<Evidence, "histories" | "audience"> & { listeners: Rows }>(
  data: Data,
  { minSeedListeners }: Pick<LinkSettings, "minSeedListeners">,
): Data & Evidence {
  const { entities, listeners, linkSet } = data;
  const counts = listenerCounts(entities, listeners);
  const histories = publicHistories(entities, listeners, counts, minSeedListeners);
  return { ...data, histories, audience: audienceOf(entities, linkSet, counts) };
}

/** 1 for each entity at either end of a link. These are the ones that are trained. */
export function linkedEntities({ offsets, items }: Links): Uint8Array {
  const linked = new Uint8Array(offsets.length - 1).map((_, parent) =>
    Number(offsets[parent + 1] > offsets[parent]),
  );
  for (let at = 0; at < items.length; at++) linked[items[at]] = 1;
  return linked;
}
