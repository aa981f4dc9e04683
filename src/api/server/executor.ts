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
import { boundedCache } from "../../core/cached.js";
import { HorotoneError } from "../../core/errors.js";
import type { ServerSettings } from "../../core/settings/server.js";
import type { Context } from "../context.js";
import { tooSlow } from "../pacer.js";
import { Compiler, runCompiled, type Running } from "./compiler.js";
import { inQueryOrder, isMasked, publicError, withCode } from "./errors.js";
import { costShape, queryCost } from "./query-cost.js";
import { queryShape, type QueryShape } from "./query-shape.js";
import { ResponseMeter } from "./response-size.js";

const CACHED_COST_MEGABYTES = 8;
/** No input type nests half as deep. Far deeper JSON would overflow the stack. */
const MAX_VARIABLE_DEPTH = 20;
/** A playlist with every list at its limit has nine tenths of this. */
const MAX_VARIABLE_VALUES = 100_000;
/** graphql-jit reports every fault in its variables, however many, so graphql-js checks any more than this first. */
const MAX_UNCHECKED_VALUES = 2000;
/** The most errors reported, of variables and of fields. Each of the first kind takes time to quote its value. */
const MAX_ERRORS = { variables: 5, fields: 1000 };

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

/** How many values some JSON holds, or infinity if it nests more deeply than `depth`. */
function countValues(value: unknown, depth: number): number {
  if (typeof value !== "object" || value === null) return 1;
  if (depth === 0) return Infinity;
  return Object.values(value).reduce((sum: number, inner) => sum + countValues(inner, depth - 1), 1);
}

/** Checks an operation against the limits and runs it, remembering all that does not change between requests. */
export class Executor {
  private readonly validShapes = new WeakMap<DocumentNode, QueryShape>();
  private readonly costs = boundedCache<string, number>(CACHED_COST_MEGABYTES, () => 0);
  private readonly compiler: Compiler;

  constructor(
    private readonly schema: GraphQLSchema,
    private readonly settings: ServerSettings,
  ) {
    this.compiler = new Compiler(schema, settings.compileAfterRuns);
  }

  async run(call: Operation): Promise<ExecutionResult> {
    const { document, operation, request, context } = call;
    const invalid = !this.validShapes.has(document) && this.checkDocument(document);
    if (invalid) return invalid;
    // Apollo Server turns this into its own error about the operation's name.
    if (!operation) return this.interpret(call);
    if (!this.schema.getRootType(operation.operation))
      return refusal("GRAPHQL_VALIDATION_FAILED", [{ message: "This API has no subscriptions." }]);

    const key = `${call.queryHash} ${operation.name?.value}`;
    const unaffordable = this.checkCost(key, call, operation);
    if (unaffordable) return unaffordable;

    const { maxResponseBytes } = this.settings;
    const meter = new ResponseMeter(maxResponseBytes);
    const compiled = this.compiler.compiled(key, document, operation, this.validShapes.get(document)!);
    // A mutation is never abandoned or cut short, since its caller must learn whether it was stored.
    const isQuery = operation.operation === OperationTypeNode.QUERY;
    const interpret = (): Running => this.interpret(call, isQuery ? meter : undefined);
    const running = compiled ? runCompiled(compiled, context, request.variables, interpret) : interpret();
    const result = await (isQuery && running instanceof Promise ? this.withinTime(running) : running);
    if (result.data === undefined) return this.checkVariables(call, operation) ?? result;
    if (isQuery && !meter.admits(result.data)) {
      const message = `The answer is larger than ${maxResponseBytes} bytes. Ask for smaller pages or fewer fields.`;
      return refusal("QUERY_TOO_COSTLY", [{ message }]);
    }
    if (!result.errors) return result;
    const errors = result.errors.toSorted(inQueryOrder).slice(0, MAX_ERRORS.fields);
    return { data: result.data, errors: errors.map((error) => this.present(error, context)) };
  }

  private checkDocument(document: DocumentNode): ExecutionResult | undefined {
    try {
      const shape = queryShape(document, this.settings);
      const errors = validate(this.schema, document);
      if (errors.length > 0) return refusal("GRAPHQL_VALIDATION_FAILED", errors);
      this.validShapes.set(document, shape);
      return undefined;
    } catch (error) {
      if (error instanceof HorotoneError) return refusal(error.code, [error]);
      throw error;
    }
  }

  private checkVariables(
    { request }: Operation,
    operation: OperationDefinitionNode,
  ): ExecutionResult | undefined {
    const definitions = operation.variableDefinitions ?? [];
    const { errors } = getVariableValues(this.schema, definitions, request.variables ?? {}, {
      maxErrors: MAX_ERRORS.variables,
    });
    return errors && refusal("BAD_USER_INPUT", errors);
  }

  private checkCost(
    key: string,
    call: Operation,
    operation: OperationDefinitionNode,
  ): ExecutionResult | undefined {
    const { variables } = call.request;
    const values = countValues(variables, MAX_VARIABLE_DEPTH);
    if (values > MAX_VARIABLE_VALUES) {
      const message = `Variables may hold ${MAX_VARIABLE_VALUES} values, and nest ${MAX_VARIABLE_DEPTH} deep.`;
      return refusal("BAD_USER_INPUT", [{ message }]);
    }
    const shape = `${key} ${costShape(variables)}`;
    let cost = this.costs.get(shape);
    const invalid =
      (cost === undefined || values > MAX_UNCHECKED_VALUES) && this.checkVariables(call, operation);
    if (invalid) return invalid;
    if (cost === undefined) {
      try {
        cost = queryCost(this.schema, call.document, operation, variables);
      } catch (error) {
        // An argument that its variable leaves null, though it may not be.
        if (error instanceof GraphQLError) return refusal("BAD_USER_INPUT", [error]);
        throw error;
      }
      this.costs.set(shape, cost);
    }
    if (cost <= this.settings.maxQueryCost) return undefined;
    const message = `The query costs ${cost}, and the limit is ${this.settings.maxQueryCost}. Ask for smaller pages or fewer fields, or send shorter lists.`;
    return refusal("QUERY_TOO_COSTLY", [{ message }]);
  }

  private interpret({ document, request, context }: Operation, meter?: ResponseMeter): Running {
    return execute({
      schema: this.schema,
      document,
      operationName: request.operationName,
      variableValues: request.variables,
      contextValue: context,
      fieldResolver: meter?.resolve,
    });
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
