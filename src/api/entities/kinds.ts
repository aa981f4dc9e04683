import { registerEnumType } from "type-graphql";
import { KINDS, LINK_KIND_NAMES, LINK_KINDS } from "../../core/kinds.js";

/** Resolvers see a `Kind`, such as "Track". */
export const EntityKind = Object.fromEntries(KINDS.map((kind) => [kind.toUpperCase(), kind]));
registerEnumType(EntityKind, {
  name: "EntityKind",
  description: "The five kinds of entity.",
  valuesConfig: Object.fromEntries(
    KINDS.map((kind) => [kind.toUpperCase(), { description: `Entities of the type ${kind}.` }]),
  ),
});

/** Resolvers see a `LinkKind`. */
export const LinkKindEnum = Object.fromEntries(LINK_KIND_NAMES.map((name) => [name, name]));
registerEnumType(LinkKindEnum, {
  name: "LinkKind",
  description: "The six kinds of link, named as their relationships are in Neo4j.",
  valuesConfig: Object.fromEntries(
    Object.entries(LINK_KINDS).map(([name, { parent, child }]) => [
      name,
      { description: `${parent} → ${child}.` },
    ]),
  ),
});
