import { Ctx, Float, Int } from "type-graphql";
import { linkCandidate } from "../../app/explain/link.js";
import type { View } from "../../app/serving/view.js";
import type { Link as StoredLink } from "../../graph/links.js";
import type { Reached } from "../../graph/walks.js";
import { linkKindBetween, type LinkKind } from "../../core/kinds.js";
import type { Context } from "../context.js";
import { fixedCost, listCost } from "../cost.js";
import { Field, NullableField, ObjectType } from "../decorators.js";
import { CURSOR, entityCursor, EntityEdge } from "../entities/edge.js";
import { LinkKindEnum } from "../entities/kinds.js";
import { Entity, entityNode } from "../entities/types.js";
import { ConnectionOf } from "../relay/connection.js";
import { LinkEvidence, linkEvidence } from "./evidence.js";

/** What the cost of a query assumes for the links of one path. */
const TYPICAL_HOPS = 3;

@ObjectType()
abstract class LinkFacts {
  constructor(
    protected readonly view: View,
    protected readonly link: StoredLink,
  ) {}

  @Field(LinkKindEnum, "Which of the six kinds of link it is.")
  get kind(): LinkKind {
    const { graph } = this.view;
    return linkKindBetween(graph.kind(this.link.parent), graph.kind(this.link.child))!;
  }

  @Field(Float, "Orders the links of one kind from one parent. A catalogue link has 1.")
  get score(): number {
    return this.link.score;
  }

  @NullableField(
    LinkEvidence,
    "Its counts, prior and posterior. Null for a catalogue link, and for one that comes from an editorial rule.",
    { complexity: fixedCost(10) },
  )
  async evidence(@Ctx() { pacer }: Context): Promise<LinkEvidence | undefined> {
    const candidate = await linkCandidate(this.view, this.link, pacer);
    return candidate && linkEvidence(this.view.graph, candidate);
  }
}

@ObjectType("A link from a parent to a child.")
export class Link extends LinkFacts {
  @Field(Entity, "Where it starts.")
  get parent(): Entity {
    return entityNode(this.view, this.link.parent);
  }

  @Field(Entity, "Where it leads.")
  get child(): Entity {
    return entityNode(this.view, this.link.child);
  }
}

@ObjectType("A link, seen from one of its ends.")
export class LinkEdge extends LinkFacts {
  constructor(
    view: View,
    private readonly farEnd: number,
    link: StoredLink,
  ) {
    super(view, link);
  }

  @Field(String, CURSOR.description)
  get cursor(): string {
    return entityCursor(this.view, this.farEnd, this.score);
  }

  @Field(Entity, "The other end.")
  get node(): Entity {
    return entityNode(this.view, this.farEnd);
  }
}

@ObjectType("The links of one entity, best first.")
export class LinkConnection extends ConnectionOf(LinkEdge) {
  private total: number | undefined;

  constructor(private readonly count: () => number) {
    super();
  }

  @Field(Int, "How many there are on all pages.")
  get totalCount(): number {
    return (this.total ??= this.count());
  }
}

@ObjectType("An ancestor or a descendant.")
export class ReachedEdge extends EntityEdge {
  constructor(
    view: View,
    private readonly reached: Reached,
  ) {
    super(view, reached.entity, reached.hops);
  }

  @Field(Entity, "The entity reached.")
  get node(): Entity {
    return entityNode(this.view, this.entity);
  }

  @Field(Int, "The fewest links that lead to it.")
  get hops(): number {
    return this.reached.hops;
  }

  @Field(Link, "The best last link of a shortest way to it.")
  get link(): Link {
    return new Link(this.view, this.reached.link);
  }
}

@ObjectType("Ancestors or descendants, each once, by hops and then by kind and key.")
export class ReachedConnection extends ConnectionOf(ReachedEdge) {}

@ObjectType("A chain of links that visits no entity twice.")
export class Path {
  @Field([Link], "Its links, from the top down.", { complexity: listCost(() => TYPICAL_HOPS) })
  links!: Link[];
}
