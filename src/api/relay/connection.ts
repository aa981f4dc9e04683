import { ArgsType, Int, type ClassType } from "type-graphql";
import { HorotoneError } from "../../core/errors.js";
import { Field, NullableField, ObjectType } from "../decorators.js";

const DEFAULT_PAGE_SIZE = 20;
export const MAX_PAGE_SIZE = 100;

@ArgsType()
export class PageArgs {
  @Field(Int, `How many, up to ${MAX_PAGE_SIZE}.`, { defaultValue: DEFAULT_PAGE_SIZE })
  first!: number;

  @NullableField(String, "Continue after this cursor.")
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

@ObjectType("Where a page stands in its list.")
export class PageInfo {
  @Field(Boolean, "Whether more items follow.")
  readonly hasNextPage: boolean;

  @Field(Boolean, "Whether this page continues from a cursor.")
  readonly hasPreviousPage: boolean;

  constructor(
    private readonly edges: readonly Edge[],
    hasNextPage: boolean,
    hasPreviousPage: boolean,
  ) {
    this.hasNextPage = hasNextPage;
    this.hasPreviousPage = hasPreviousPage;
  }

  @NullableField(String, "The first edge's cursor. Null on an empty page.")
  get startCursor(): string | undefined {
    return this.edges[0]?.cursor;
  }

  @NullableField(String, "The last edge's cursor. Null on an empty page.")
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
  @ObjectType()
  class Connection {
    @Field([edgeType], "The items of this page, in order.")
    edges!: Item[];

    @Field(PageInfo, "How to get the next page.")
    pageInfo!: PageInfo;
  }
  return Connection;
}

/** The base of an edge that is a plain pair of a cursor and a node. */
export function EdgeOf<Item extends object>(
  nodeType: ClassType<Item>,
  description: string,
): ClassType<{ cursor: string; node: Item }> {
  @ObjectType()
  class PlainEdge {
    @Field(String, "Pass it as `after` to continue from here.")
    cursor!: string;

    @Field(nodeType, description)
    node!: Item;
  }
  return PlainEdge;
}
