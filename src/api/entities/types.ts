import { Float, ID, InterfaceType } from "type-graphql";
import type { View } from "../../app/serving/view.js";
import type { EntityDetails } from "../../core/entities.js";
import type { Kind } from "../../core/kinds.js";
import { isBlocked } from "../../graph/blocks.js";
import { genreNames, groupOf } from "../../graph/groups.js";
import { depth } from "../../math/ball.js";
import { listCost } from "../cost.js";
import { Field, NullableField, ObjectType } from "../decorators.js";
import { encodeId, Node } from "../relay/node.js";
import { EntityKind } from "./kinds.js";

/** What the cost of a query assumes for the artists of one track. */
const TYPICAL_PERFORMERS = 2;

@ObjectType("A column of the catalogue that Horotone passes through.")
export class Attribute {
  @Field(String, "The column's header.")
  name!: string;

  @Field(String, "The cell, as text.")
  value!: string;
}

@InterfaceType({
  implements: Node,
  description: "A format, station, genre, artist or track.",
})
export abstract class Entity implements Node {
  constructor(
    readonly view: View,
    /** Its index in `view.graph`. */
    readonly entity: number,
  ) {}

  protected get details(): EntityDetails | null {
    return this.view.graph.details(this.entity);
  }

  protected get group(): Entity | null {
    return nodeOrNull(this.view, groupOf(this.view.graph, this.entity));
  }

  @Field(ID, "Opaque, unique across types, and stable across builds.")
  get id(): string {
    return encodeId(this.kind, this.key);
  }

  @Field(EntityKind, "Which of the five kinds it is.")
  get kind(): Kind {
    return this.view.graph.kind(this.entity);
  }

  @Field(String, "Your catalogue's id for it, or else a key derived from its name.")
  get key(): string {
    return this.view.graph.key(this.entity);
  }

  @Field(String, "Its most common spelling, or an editor's correction.")
  get name(): string {
    return this.view.graph.name(this.entity);
  }

  @Field([String], "Other spellings seen in the data.")
  get aliases(): string[] {
    return this.details?.aliases ?? [];
  }

  @Field(Float, "Spins, starts and listens inside the build's window.")
  get plays(): number {
    return this.view.graph.plays(this.entity);
  }

  @Field([Float], "Its point in the Poincaré ball.", { complexity: 5 })
  get embedding(): number[] {
    return Array.from(this.view.graph.vector(this.entity));
  }

  @Field(Float, "Hyperbolic distance from the centre. Broad things lie shallow.")
  get depth(): number {
    return depth(this.view.graph.vector(this.entity));
  }

  @Field(Boolean, "Whether it was added since the build, and placed without training.")
  get provisional(): boolean {
    return this.view.graph.isProvisional(this.entity);
  }

  @Field(Boolean, "Whether an editor has blocked it from all recommendations.")
  get blocked(): boolean {
    return isBlocked(this.view.graph, this.entity);
  }

  @Field([Attribute], "The other columns of its row in the catalogue.")
  get attributes(): Attribute[] {
    return Object.entries(this.details?.attributes ?? {}).map(([name, value]) => ({ name, value }));
  }
}

function EntityType(description: string): ClassDecorator {
  return ObjectType(description, { implements: [Node, Entity] });
}

@EntityType("A group of live stations, such as Country.")
export class Format extends Entity {}

@EntityType("A live radio station.")
export class Station extends Entity {
  @NullableField(Format, "Its format, if the inputs give one.")
  get format(): Entity | null {
    return this.group;
  }
}

@EntityType("A genre, which includes the artists whose primary genre it is.")
export class Genre extends Entity {}

@EntityType("A performer, and the seed of an artist station.")
export class Artist extends Entity {
  @Field([String], "Every genre that the catalogue lists, the primary one first.")
  get genres(): string[] {
    return genreNames(this.view.graph, this.entity);
  }

  @NullableField(String, "Address of a picture, if an input had one.")
  get artworkUrl(): string | undefined {
    return this.details?.artworkUrl;
  }

  @NullableField(Genre, "Its primary genre, if the catalogue gives one.")
  get genre(): Entity | null {
    return this.group;
  }
}

@EntityType("A recording. A field of its card is null where no input had it.")
export class Track extends Entity {
  @Field([Artist], "Who performs it, the lead artist first.", {
    complexity: listCost(() => TYPICAL_PERFORMERS),
  })
  get artists(): Artist[] {
    return this.view.graph.performers(this.entity).map((artist) => new Artist(this.view, artist));
  }

  @Field([String], "Every genre that the catalogue lists, the primary one first.")
  get genres(): string[] {
    return genreNames(this.view.graph, this.entity);
  }

  @NullableField(String, "Title of its album.")
  get album(): string | undefined {
    return this.details?.album;
  }

  @NullableField(Float, "Its length in seconds.")
  get durationSeconds(): number | undefined {
    return this.details?.durationSeconds;
  }

  @NullableField(String, "Address of its cover art.")
  get artworkUrl(): string | undefined {
    return this.details?.artworkUrl;
  }

  @NullableField(String, "Its International Standard Recording Code.")
  get isrc(): string | undefined {
    return this.details?.isrc;
  }

  @NullableField(Boolean, "Whether the catalogue marks it explicit.")
  get explicit(): boolean | undefined {
    return this.details?.explicit;
  }

  @NullableField([String], "Countries where it may play. Null means everywhere.")
  get markets(): string[] | undefined {
    return this.details?.markets;
  }

  @NullableField(String, "First day on which it may play, as YYYY-MM-DD.")
  get availableFrom(): string | undefined {
    return this.details?.availableFrom;
  }

  @NullableField(String, "Last day on which it may play, as YYYY-MM-DD.")
  get availableTo(): string | undefined {
    return this.details?.availableTo;
  }

  @NullableField(Genre, "Its own primary genre, or else its lead artist's, if there is one.")
  get genre(): Entity | null {
    return this.group;
  }
}

export const ENTITY_TYPES = { Format, Station, Genre, Artist, Track };

/** The GraphQL value of the entity with this index. */
export function entityNode(view: View, entity: number): Entity {
  return new ENTITY_TYPES[view.graph.kind(entity)](view, entity);
}

export function nodeOrNull(view: View, entity: number | undefined): Entity | null {
  return entity === undefined ? null : entityNode(view, entity);
}
