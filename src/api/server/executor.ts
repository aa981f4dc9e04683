import {
  execute,
  getVariableValues,
  GraphQLError,
  OperationTypeNode,
  validate,
  type DocumentNode,
  type ExecutionResult,
  type GraphQLSchema,
  type OperationDefinitionNode,
} from "graphql";
import { compileQuery, isCompiledQuery, type CompiledQuery } from "graphql-jit";
import { fieldExtensionsEstimator, getComplexity, simpleEstimator } from "graphql-query-complexity";
import { LRUCache } from "lru-cache";
import { cached } from "../../core/cached.js";
import type { ServerSettings } from "../../core/settings/server.js";
import type { Context } from "../context.js";
import { tooSlow } from "../pacer.js";
import { isMasked, publicError, withCode } from "./errors.js";
import { isDeeperThan, MAX_SELECTIONS, MAX_VARIABLE_DEPTH, shapeProblem } from "./query-shape.js";

const MAX_COMPILED_QUERIES = 500;
const COST_CACHE_CHARACTERS = 4_000_000;

const ESTIMATORS = [fieldExtensionsEstimator(), simpleEstimator({ defaultComplexity: 1 })];

export interface Operation {
  document: DocumentNode;
  /** Undefined if the request does not single one out. */
  operation: OperationDefinitionNode | undefined;
  queryHash: string;
  request: { operationName?: string; variables?: Record<string, unknown> };
  context: Context;
}

function refusal(code: string, errors: readonly Partial<GraphQLError>[]): ExecutionResult {
  return { errors: errors.map((error) => withCode(error, { code, message: error.message! })) };
}

/** Blanks the strings of variables, which no cost depends on, so that requests of one shape share an estimate. */
function withoutStrings(_name: string, value: unknown): unknown {
  if (typeof value === "string") return "";
  return Array.isArray(value) && value.every((item) => typeof item === "string")
    ? `[${value.length}]`
    : value;
}

/** Checks an operation against the limits and runs it, remembering all that does not change between requests. */
export class Executor {
  private readonly verdicts = new WeakMap<DocumentNode, ExecutionResult | null>();
  private readonly costs = new LRUCache<string, number>({
    maxSize: COST_CACHE_CHARACTERS,
    sizeCalculation: (_cost, key) => key.length,
  });
  private readonly plans = new LRUCache<string, { runs: number; compiled?: CompiledQuery }>({
    max: MAX_COMPILED_QUERIES,
  });

  constructor(
    private readonly schema: GraphQLSchema,
    private readonly settings: ServerSettings,
  ) {}

  async run(call: Operation): Promise<ExecutionResult> {
    const invalid = cached(this.verdicts, call.document, () => this.check(call.document));
    if (invalid) return invalid;
    // Apollo Server turns this into its own error about the operation's name.
    if (!call.operation) return this.interpret(call);

    if (!this.schema.getRootType(call.operation.operation))
      return refusal("GRAPHQL_VALIDATION_FAILED", [{ message: "This API has no subscriptions." }]);
    if (isDeeperThan(MAX_VARIABLE_DEPTH, call.request.variables))
      return refusal("BAD_USER_INPUT", [{ message: `Variables may nest ${MAX_VARIABLE_DEPTH} deep.` }]);

    const key = `${call.queryHash} ${call.operation.name?.value}`;
    const unaffordable = this.checkCost(key, call, call.operation);
    if (unaffordable) return unaffordable;

    const running =
      this.plan(key, call)?.query(undefined, call.context, call.request.variables) ?? this.interpret(call);
    // A mutation is never abandoned, since its caller must learn whether it was stored.
    const timed = running instanceof Promise && call.operation.operation === OperationTypeNode.QUERY;
    const result = await (timed ? this.withinTime(running) : running);
    if (!result.errors) return result;
    if (result.data === undefined) return this.checkVariables(call, call.operation) ?? result;
    return { data: result.data, errors: result.errors.map((error) => this.present(error, call.context)) };
  }

  private check(document: DocumentNode): ExecutionResult | null {
    const message = shapeProblem(document, this.settings);
    if (message) return refusal("QUERY_TOO_COSTLY", [{ message }]);
    const errors = validate(this.schema, document);
    return errors.length > 0 ? refusal("GRAPHQL_VALIDATION_FAILED", errors) : null;
  }

  private checkVariables(
    { request }: Operation,
    operation: OperationDefinitionNode,
  ): ExecutionResult | undefined {
    const definitions = operation.variableDefinitions ?? [];
    const { errors } = getVariableValues(this.schema, definitions, request.variables ?? {}, {
      maxErrors: 20,
    });
    return errors && refusal("BAD_USER_INPUT", errors);
  }

  private checkCost(
    key: string,
    call: Operation,
    operation: OperationDefinitionNode,
  ): ExecutionResult | undefined {
    const { variables } = call.request;
    const shape = `${key} ${JSON.stringify(variables, withoutStrings)}`;
    let cost = this.costs.get(shape);
    if (cost === undefined) {
      const invalid = this.checkVariables(call, operation);
      if (invalid) return invalid;
      try {
        const query = { query: call.document, operationName: operation.name?.value, variables };
        cost = getComplexity({
          ...query,
          schema: this.schema,
          estimators: ESTIMATORS,
          maxQueryNodes: MAX_SELECTIONS + 1,
        });
      } catch (error) {
        // An argument that its variable leaves null, though it may not be.
        if (error instanceof GraphQLError) return refusal("BAD_USER_INPUT", [error]);
        throw error;
      }
      this.costs.set(shape, cost);
    }
    if (cost <= this.settings.maxQueryCost) return undefined;
    const message = `The query costs ${cost}, and the limit is ${this.settings.maxQueryCost}. Ask for smaller pages or fewer fields.`;
    return refusal("QUERY_TOO_COSTLY", [{ message }]);
  }

  /** Compiling takes as long as dozens of interpreted runs, so it waits until a query has come again. */
  private plan(key: string, { document, request }: Operation): CompiledQuery | undefined {
    const plan = this.plans.get(key) ?? { runs: 0 };
    if (plan.runs === 0) this.plans.set(key, plan);
    if (plan.runs++ === this.settings.compileAfterRuns) {
      const compiled = compileQuery(this.schema, document, request.operationName);
      if (isCompiledQuery(compiled)) plan.compiled = compiled;
    }
    return plan.compiled;
  }

  private interpret({ document, request, context }: Operation): ExecutionResult | Promise<ExecutionResult> {
    const { operationName, variables: variableValues } = request;
    return execute({ schema: this.schema, document, operationName, variableValues, contextValue: context });
  }

  private withinTime(running: Promise<ExecutionResult>): Promise<ExecutionResult> {
    const seconds = this.settings.maxRequestSeconds;
    return new Promise((resolve, reject) => {
      const late = (): void => resolve(refusal("QUERY_TOO_COSTLY", [tooSlow(seconds)]));
      const timer = setTimeout(late, seconds * 1000);
      running.then(resolve, reject).finally(() => clearTimeout(timer));
    });
  }

  private present(error: GraphQLError, { log }: Context): GraphQLError {
    const shown = publicError(error.originalError);
    if (isMasked(shown))
      log?.error({ err: error.originalError ?? error, path: error.path }, "A field failed");
    return withCode(error, shown);
  }
}
