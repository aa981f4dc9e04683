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
import type { LRUCache } from "lru-cache";
import { boundedCache, textBytes } from "../../core/cached.js";
import type { ServerSettings } from "../../core/settings/server.js";
import type { Context } from "../context.js";
import { formatError } from "./errors.js";
import { Executor, type Operation } from "./executor.js";
import type { Metrics } from "./metrics.js";
import { documentBytes } from "./query-shape.js";

const CACHED_MEGABYTES = { documents: 32, persisted: 16 };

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

interface ApolloCache<Value> {
  get(key: string): Promise<Value | undefined>;
  set(key: string, value: Value): Promise<void>;
  delete(key: string): Promise<boolean>;
}

function asApolloCache<Value extends {}>(cache: LRUCache<string, Value>): ApolloCache<Value> {
  return {
    get: async (key) => cache.get(key),
    set: async (key, value) => void cache.set(key, value),
    delete: async (key) => cache.delete(key),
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
    parseOptions: { maxTokens: settings.maxQueryTokens, maxComments: settings.maxQueryTokens },
    // Apollo's own caches count neither a document's tokens nor the overhead of an entry.
    documentStore: asApolloCache(boundedCache(CACHED_MEGABYTES.documents, documentBytes)),
    persistedQueries: { cache: asApolloCache(boundedCache(CACHED_MEGABYTES.persisted, textBytes)) },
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
