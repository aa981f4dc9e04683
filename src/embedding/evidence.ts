import type { Entities } from "../core/entities.js";
import type { Links, LinkSet } from "../core/links.js";

/** What a build knows of its entities before it has vectors. */
export interface Evidence {
  entities: Entities;
  links: Links;
  linkSet: LinkSet;
}

/** 1 for each entity at either end of a link. These are the ones that are trained. */
export function linkedEntities({ offsets, items }: Links): Uint8Array {
  const linked = new Uint8Array(offsets.length - 1).map((_, parent) =>
    Number(offsets[parent + 1] > offsets[parent]),
  );
  for (let at = 0; at < items.length; at++) linked[items[at]] = 1;
  return linked;
}
