import type { DocumentNode, GraphQLSchema, OperationDefinitionNode } from "graphql";
import {
  fieldExtensionsEstimator,
  getComplexity,
  type ComplexityEstimator,
  type ComplexityEstimatorArgs,
} from "graphql-query-complexity";
import { cached } from "../../core/cached.js";
import { MAX_SELECTIONS } from "./query-shape.js";

/** What each item of a list among the arguments costs, and how many characters of a string cost 1. */
const ITEM_COST = { scalar: 0.2, object: 1 };
const CHARACTERS_PER_COST = 100;

function textCost(text: string): number {
  return Math.floor(text.length / CHARACTERS_PER_COST);
}

/** A field reads its arguments each time that it runs. `known` spares the estimate from doing the same. */
function argumentCost(value: unknown, known: Map<object, number>): number {
  if (typeof value === "string") return textCost(value);
  if (typeof value !== "object" || value === null) return 0;
  return cached(known, value, () => {
    let cost = 0;
    for (const inner of Object.values(value)) {
      cost += argumentCost(inner, known);
      if (Array.isArray(value)) cost += typeof inner === "object" ? ITEM_COST.object : ITEM_COST.scalar;
    }
    return cost;
  });
}

/** How many times a field of introspection typically repeats its selection. Most types wrap no other. */
function repeatsOf({ type, field }: ComplexityEstimatorArgs, schema: GraphQLSchema): number {
  if (field.name === "__type") return 10;
  if (type.name === "__Schema" && field.name === "types") return Object.keys(schema.getTypeMap()).length;
  if (type.name === "__Type" && field.name === "fields") return 6;
  return type.name === "__Type" && field.name === "ofType" ? 0.5 : 1;
}

/** The estimated work of an operation whose variables are valid. It throws a `GraphQLError` for a bad argument. */
export function queryCost(
  schema: GraphQLSchema,
  query: DocumentNode,
  operation: OperationDefinitionNode,
  variables: Record<string, unknown> | undefined,
): number {
  const declared = fieldExtensionsEstimator();
  const known = new Map<object, number>();
  const estimate: ComplexityEstimator = (field) =>
    (declared(field) ?? 1 + repeatsOf(field, schema) * field.childComplexity) +
    // A mutation asks for the editor's token before it reads its arguments, and an import may fill the whole body.
    (field.type === schema.getMutationType() ? 0 : argumentCost(field.args, known));
  return Math.ceil(
    getComplexity({
      schema,
      query,
      operationName: operation.name?.value,
      variables,
      estimators: [estimate],
      maxQueryNodes: MAX_SELECTIONS + 1,
    }),
  );
}

/** Variables with each string reduced to its cost. Requests that agree in this have the same cost. */
export function costShape(variables: unknown): string {
  return JSON.stringify(variables, (_name, value: unknown) => {
    if (typeof value === "string") return String(textCost(value));
    return Array.isArray(value) && value.every((item) => typeof item === "string")
      ? `${value.length} ${value.reduce((sum, item) => sum + textCost(item), 0)}`
      : value;
  });
}
