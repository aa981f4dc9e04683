import { Field, Float, ID, InterfaceType, ObjectType } from "type-graphql";
import type { View } from "../../app/serving/view.js";
import type { EntityDetails } from "../../core/entities.js";
import type { Kind } from "../../core/kinds.js";
import { isBlocked } from "../../graph/blocks.js";
import { genreNames } from "../../graph/groups.js";
import { depth } from "../../math/ball.js";
import { listCost } from "../cost.js";
import { Getter } from "../getter.js";
import { encodeId, Node } from "../relay/node.js";
import { EntityKind } from "./kinds.js";

/** What the cost of a query assumes for the artists of one track. */
const TYPICAL_PERFORMERS = 2;

@ObjectType({ simpleResolvers: true, description: "A column of the catalogue that Horotone passes through." })
export class Attribute {
  @Field(() => String, { description: "The column's header." })
  name!: string;

  @Field(() => String, { description: "The cell, as text." })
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

  @Getter(() => ID, { description: "Opaque, unique across types, and stable across builds." })
  get id(): string {
    return encodeId(this.kind, this.key);
  }

  @Getter(() => EntityKind, { description: "Which of the five kinds it is." })
  get kind(): Kind {
    return this.view.graph.kind(this.entity);
  }

  @Getter(() => String, { description: "Your catalogue's id for it, or else a key derived from its name." })
  get key(): string {
    return this.view.graph.key(this.entity);
  }

  @Getter(() => String, { description: "Its most common spelling, or an editor's correction." })
  get name(): string {
    return this.view.graph.name(this.entity);
  }

  @Getter(() => [String], { description: "Other spellings seen in the data." })
  get aliases(): string[] {
    return this.details?.aliases ?? [];
  }

  @Getter(() => Float, { description: "Spins, starts and listens inside the build's window." })
  get plays(): number {
    return this.view.graph.plays(this.entity);
  }

  @Getter(() => [Float], { complexity: 5, description: "Its point in the Poincaré ball." })
  get embedding(): number[] {
    return Array.from(this.view.graph.vector(this.entity));
  }

  @Getter(() => Float, { description: "Hyperbolic distance from the centre. Broad things lie shallow." })
  get depth(): number {
    return depth(this.view.graph.vector(this.entity));
  }

  @Getter(() => Boolean, {
    description: "Whether it was added since the build, and placed without training.",
  })
  get provisional(): boolean {
    return this.view.graph.isProvisional(this.entity);
  }

  @Getter(() => Boolean, { description: "Whether an editor has blocked it from all recommendations." })
  get blocked(): boolean {
    return isBlocked(this.view.graph, this.entity);
  }

  @Getter(() => [Attribute], { description: "The other columns of its row in the catalogue." })
  get attributes(): Attribute[] {
    return Object.entries(this.details?.attributes ?? {}).map(([name, value]) => ({ name, value }));
  }
}

const ENTITY = { implements: [Node, Entity] };

@ObjectType({ ...ENTITY, description: "A group of live stations, such as Country." })
export class Format extends Entity {}

@ObjectType({ ...ENTITY, description: "A live radio station." })
export class Station extends Entity {}

@ObjectType({ ...ENTITY, description: "A genre, which includes the artists whose primary genre it is." })
export class Genre extends Entity {}

@ObjectType({ ...ENTITY, description: "A performer, and the seed of an artist station." })
export class Artist extends Entity {
  @Getter(() => [String], { description: "Every genre that the catalogue lists, the primary one first." })
  get genres(): string[] {
    return genreNames(this.view.graph, this.entity);
  }

  @Getter(() => String, { nullable: true, description: "Address of a picture, if an input had one." })
  get artworkUrl(): string | undefined {
    return this.details?.artworkUrl;
  }
}

@ObjectType({ ...ENTITY, description: "A recording. A field of its card is null where no input had it." })
export class Track extends Entity {
  @Getter(() => [Artist], {
    complexity: listCost(() => TYPICAL_PERFORMERS),
    description: "Who performs it, the lead artist first.",
  })
  get artists(): Artist[] {
    return this.view.graph.performers(this.entity).map((artist) => new Artist(this.view, artist));
  }

  @Getter(() => [String], { description: "Every genre that the catalogue lists, the primary one first." })
  get genres(): string[] {
    return genreNames(this.view.graph, this.entity);
  }

  @Getter(() => String, { nullable: true, description: "Title of its album." })
  get album(): string | undefined {
    return this.details?.album;
  }

  @Getter(() => Float, { nullable: true, description: "Its length in seconds." })
  get durationSeconds(): number | undefined {
    return this.details?.durationSeconds;
  }

  @Getter(() => String, { nullable: true, description: "Address of its cover art." })
  get artworkUrl(): string | undefined {
    return this.details?.artworkUrl;
  }

  @Getter(() => String, { nullable: true, description: "Its International Standard Recording Code." })
  get isrc(): string | undefined {
    return this.details?.isrc;
  }

  @Getter(() => Boolean, { nullable: true, description: "Whether the catalogue marks it explicit." })
  get explicit(): boolean | undefined {
    return this.details?.explicit;
  }

  @Getter(() => [String], {
    nullable: true,
    description: "Countries where it may play. Null means everywhere.",
  })
  get markets(): string[] | undefined {
    return this.details?.markets;
  }

  @Getter(() => String, { nullable: true, description: "First day on which it may play, as YYYY-MM-DD." })
  get availableFrom(): string | undefined {
    return this.details?.availableFrom;
  }

  @Getter(() => String, { nullable: true, description: "Last day on which it may play, as YYYY-MM-DD." })
  get availableTo(): string | undefined {
    return this.details?.availableTo;
  }
}

export const ENTITY_TYPES = { Format, Station, Genre, Artist, Track };

/** The GraphQL value of the entity with this index. */
export function entityNode(view: View, entity: number): Entity {
  return new ENTITY_TYPES[view.graph.kind(entity)](view, entity);
}
