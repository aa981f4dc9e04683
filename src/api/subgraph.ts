import {
  assertObjectType,
  assertUnionType,
  extendSchema,
  parse,
  printSchema,
  type GraphQLSchema,
} from "graphql";
import { z } from "zod";
import { HorotoneError } from "../core/errors.js";
import { KINDS } from "../core/kinds.js";
import type { Context } from "./context.js";
import { listCost } from "./cost.js";
import { refOfId } from "./entities/ids.js";
import { nodeOrNull, type Entity } from "./entities/types.js";
import { paced } from "./pacer.js";

const FEDERATION_DIRECTIVES = `
extend schema @link(url: "https://specs.apollo.dev/federation/v2.3", import: ["@key", "@shareable"])
extend type PageInfo @shareable
${KINDS.map((kind) => `extend type ${kind} @key(fields: "id") @key(fields: "key")`).join("\n")}
`;

const SUBGRAPH_FIELDS = `
scalar _Any
union _Entity = ${KINDS.join(" | ")}
type _Service { sdl: String! }
extend type Query {
  _service: _Service!
  _entities(representations: [_Any!]!): [_Entity]!
}`;

const representation = z.object({
  __typename: z.enum(KINDS),
  id: z.string().optional(),
  key: z.string().optional(),
});

function resolveReference({ view }: Context, reference: unknown): Entity | null {
  const parsed = representation.safeParse(reference);
  if (!parsed.success)
    throw new HorotoneError(
      "BAD_USER_INPUT",
      "A representation needs an entity's `__typename`, and its `id` or `key` as text.",
    );
  const { __typename: kind, id = "", key } = parsed.data;
  const ref = key === undefined ? refOfId(id) : { kind, key };
  const entity = ref?.kind === kind ? view.graph.find(ref) : undefined;
  return nodeOrNull(view, entity);
}

/**
 * Adds the fields of the Apollo Federation subgraph specification. Extending the schema keeps each field's cost
 * and its plain property reads, which rebuilding it with @apollo/subgraph would drop.
 */
export function asSubgraph(schema: GraphQLSchema): GraphQLSchema {
  const sdl = printSchema(schema) + FEDERATION_DIRECTIVES;
  const subgraph = extendSchema(schema, parse(SUBGRAPH_FIELDS));
  const { _service, _entities } = assertObjectType(subgraph.getQueryType()).getFields();
  type Args = { representations: unknown[] };
  _service.resolve = () => ({ sdl });
  _entities.resolve = paced(
    (_root, { representations }: Args, context: Context) =>
      representations.map((reference) => resolveReference(context, reference)),
    false,
  );
  _entities.extensions = { complexity: listCost<Args>(({ representations }) => representations.length) };
  assertUnionType(subgraph.getType("_Entity")).resolveType = (value: Entity) => value.kind;
  return subgraph;
}
