import {
  getNamedType,
  isScalarType,
  isSpecifiedScalarType,
  Kind,
  OperationTypeNode,
  TypeInfo,
  visit,
  visitWithTypeInfo,
  type DocumentNode,
  type ExecutionResult,
  type GraphQLError,
  type GraphQLSchema,
  type OperationDefinitionNode,
} from "graphql";
import { compileQuery, isCompiledQuery, type CompiledQuery } from "graphql-jit";
import { boundedCache, cached } from "../../core/cached.js";
import { documentBytes, type QueryShape } from "./query-shape.js";

const CACHED_MEGABYTES = 64;
/** The memory of compiled code, for the query itself, for each selection and for each character of a field's path. */
const BYTES = { query: 20_000, selection: 12_000, pathCharacter: 60 };
/** Compiling cannot be interrupted, and takes time in proportion to the code. */
const MAX_CODE_BYTES = 6_000_000;
/** Compiled code is not stopped when its answer outgrows the limit, and aliases are what multiplies an answer. */
const MAX_ALIASES = 50;

interface Plan {
  runs: number;
  bytes: number;
  compiled?: CompiledQuery;
}

function codeBytes({ selections, pathCharacters }: QueryShape): number {
  return BYTES.query + BYTES.selection * selections + BYTES.pathCharacter * pathCharacters;
}

export type Running = ExecutionResult | Promise<ExecutionResult>;

/** Whether an error took more than its own field out of the answer. */
function hasSpread(data: unknown, { path = [] }: GraphQLError): boolean {
  return (
    path.slice(0, -1).reduce((inner, step) => (inner as Record<string, unknown> | null)?.[step], data) == null
  );
}

/**
 * Where a field that may not be null fails, graphql-js gives up on the object and graphql-jit goes on to find more
 * errors in it. Only a bad argument causes that, so such a request is simply run again.
 */
export function runCompiled(
  compiled: CompiledQuery,
  context: unknown,
  variables: Record<string, unknown> | undefined,
  interpret: () => Running,
): Running {
  const settle = (result: ExecutionResult): Running =>
    result.errors?.some((error) => hasSpread(result.data, error)) ? interpret() : result;
  const running = compiled.query(undefined, context, variables);
  return running instanceof Promise ? running.then(settle) : settle(running);
}

/** Compiles the queries that come again and again, if graphql-jit can do so quickly and without changing the answer. */
export class Compiler {
  private readonly plans = boundedCache<string, Plan>(CACHED_MEGABYTES, ({ bytes }) => bytes);

  constructor(
    private readonly schema: GraphQLSchema,
    /** Compiling takes as long as dozens of interpreted runs, so it waits for this many. */
    private readonly afterRuns: number,
  ) {}

  /** Counts a run of the operation that `key` names. Undefined if this run is to be interpreted. */
  compiled(
    key: string,
    document: DocumentNode,
    operation: OperationDefinitionNode,
    shape: QueryShape,
  ): CompiledQuery | undefined {
    const plan = cached(this.plans, key, () => ({ runs: 0, bytes: 0 }));
    if (plan.runs++ !== this.afterRuns) return plan.compiled;
    const isSuitable =
      operation.operation === OperationTypeNode.QUERY &&
      shape.aliases <= MAX_ALIASES &&
      codeBytes(shape) <= MAX_CODE_BYTES &&
      !shape.hasMovableField &&
      !this.wouldDiffer(document);
    const compiled = isSuitable && compileQuery(this.schema, document, operation.name?.value);
    if (!compiled || !isCompiledQuery(compiled)) return undefined;
    this.plans.set(key, { runs: plan.runs, compiled, bytes: codeBytes(shape) + documentBytes(document) });
    return compiled;
  }

  /** graphql-jit drops variables inside a literal of a custom scalar, such as `_Any`, and a field named `__proto__`. */
  private wouldDiffer(document: DocumentNode): boolean {
    const types = new TypeInfo(this.schema);
    let differs = false;
    visit(
      document,
      visitWithTypeInfo(types, {
        Field: ({ alias }) => void (differs ||= alias?.value === "__proto__"),
        Argument: ({ value }) => {
          const type = getNamedType(types.getArgument()?.type);
          differs ||= isScalarType(type) && !isSpecifiedScalarType(type) && value.kind !== Kind.VARIABLE;
        },
      }),
    );
    return differs;
  }
}
