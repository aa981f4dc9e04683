import { ArgsType, Field, Int, ObjectType, type ClassType } from "type-graphql";
import { HorotoneError } from "../../core/errors.js";
import { Getter } from "../getter.js";

export const DEFAULT_PAGE_SIZE = 20;
export const MAX_PAGE_SIZE = 100;

@ArgsType()
export class PageArgs {
  @Field(() => Int, { defaultValue: DEFAULT_PAGE_SIZE, description: `How many, up to ${MAX_PAGE_SIZE}.` })
  first!: number;

  @Field(() => String, { nullable: true, description: "Continue after this cursor." })
  after?: string | null;
}

/** Returns `value` if it lies from `min` to `max`, and refuses the argument `name` otherwise. */
export function inRange(name: string, value: number, min: number, max: number): number {
  if (value >= min && value <= max) return value;
  throw new HorotoneError("BAD_USER_INPUT", `\`${name}\` must be from ${min} to ${max}, got ${value}.`);
}

export function pageSize({ first }: Pick<PageArgs, "first">): number {
  return inRange("first", first, 0, MAX_PAGE_SIZE);
}

interface Edge {
  readonly cursor: string;
}

@ObjectType({ simpleResolvers: true, description: "Where a page stands in its list." })
export class PageInfo {
  @Field(() => Boolean, { description: "Whether more items follow." })
  readonly hasNextPage: boolean;

  @Field(() => Boolean, { description: "Whether this page continues from a cursor." })
  readonly hasPreviousPage: boolean;

  constructor(
    private readonly edges: readonly Edge[],
    hasNextPage: boolean,
    hasPreviousPage: boolean,
  ) {
    this.hasNextPage = hasNextPage;
    this.hasPreviousPage = hasPreviousPage;
  }

  @Getter(() => String, { nullable: true, description: "The first edge's cursor. Null on an empty page." })
  get startCursor(): string | undefined {
    return this.edges[0]?.cursor;
  }

  @Getter(() => String, { nullable: true, description: "The last edge's cursor. Null on an empty page." })
  get endCursor(): string | undefined {
    return this.edges.at(-1)?.cursor;
  }
}

export interface Page<Item> {
  edges: Item[];
  pageInfo: PageInfo;
}

/** A page from the edges that follow the cursor. Pass one more than `first`, if there is one. */
export function pageOf<Item extends Edge>(following: readonly Item[], args: PageArgs): Page<Item> {
  const edges = following.slice(0, pageSize(args));
  return { edges, pageInfo: new PageInfo(edges, following.length > edges.length, args.after != null) };
}

/** The base of a connection type: `class ThingConnection extends ConnectionOf(ThingEdge) {}`. */
export function ConnectionOf<Item extends Edge>(edgeType: ClassType<Item>): ClassType<Page<Item>> {
  @ObjectType({ simpleResolvers: true })
  class Connection {
    @Field(() => [edgeType], { description: "The items of this page, in order." })
    edges!: Item[];

    @Field(() => PageInfo, { description: "How to get the next page." })
    pageInfo!: PageInfo;
  }
  return Connection;
}
