import { ApolloServer, type ApolloServerOptionsWithGateway } from "@apollo/server";
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from "@apollo/server/plugin/disabled";
import type { FastifyBaseLogger } from "fastify";
import type { GraphQLSchema } from "graphql";
import type { ServerSettings } from "../../core/settings/server.js";
import type { Context } from "../context.js";
import { formatError } from "./errors.js";
import { Executor, type Operation } from "./executor.js";
import type { Metrics } from "./metrics.js";

type Gateway = ApolloServerOptionsWithGateway<Context>["gateway"];

/** Apollo Server's `gateway` option is its only hook for another executor that keeps its handling of errors. */
function gatewayTo(schema: GraphQLSchema, executor: Executor): Gateway {
  return {
    load: async () => ({ executor: (call) => executor.run(call as unknown as Operation) }),
    onSchemaLoadOrUpdate: (announce) => {
      announce({ apiSchema: schema, coreSupergraphSdl: "" });
      return () => {};
    },
    stop: async () => {},
  };
}

export function createApollo(
  schema: GraphQLSchema,
  settings: ServerSettings,
  logger: FastifyBaseLogger,
  metrics: Metrics,
): ApolloServer<Context> {
  return new ApolloServer<Context>({
    gateway: gatewayTo(schema, new Executor(schema, settings)),
    // The executor validates every document, after the limits that keep validation itself quick.
    dangerouslyDisableValidation: true,
    parseOptions: { maxTokens: settings.maxQueryTokens },
    includeStacktraceInErrorResponses: false,
    stopOnTerminationSignals: false,
    logger,
    formatError: (formatted) => {
      metrics.countError(String(formatted.extensions?.code));
      return formatError(formatted);
    },
    plugins: [
      ApolloServerPluginCacheControlDisabled(),
      ApolloServerPluginInlineTraceDisabled(),
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
    ],
  });
}
