// @neo4j/graphql over the active build's public labels, on Apollo Server and Fastify with no logging or limits.
// The argument is the folder that it is installed in. Every package comes from there, so graphql loads once.
import { createRequire } from "node:module";
import { join } from "node:path";

const require = createRequire(join(process.argv[2], "package.json"));
const { ApolloServer } = require("@apollo/server");
const { ApolloServerPluginCacheControlDisabled } = require("@apollo/server/plugin/disabled");
const { fastifyApolloHandler } = require("@as-integrations/fastify");
const { Neo4jGraphQL } = require("@neo4j/graphql");
const neo4j = require("neo4j-driver");

const typeDefs = `
  type Link @relationshipProperties { score: Float! }
  type Station @node {
    key: String!
    name: String!
    tracks: [Track!]! @relationship(type: "SPINS_TRACK", direction: OUT, properties: "Link")
  }
  type Artist @node {
    key: String!
    name: String!
    tracks: [Track!]! @relationship(type: "FEATURES_TRACK", direction: OUT, properties: "Link")
  }
  type Track @node {
    key: String!
    name: String!
    stations: [Station!]! @relationship(type: "SPINS_TRACK", direction: IN, properties: "Link")
    artists: [Artist!]! @relationship(type: "FEATURES_TRACK", direction: IN, properties: "Link")
  }
`;

const { uri, username, password, database } = JSON.parse(process.env.PEER_CREDENTIALS);
const driver = neo4j.driver(uri, neo4j.auth.basic(username, password), { telemetryDisabled: true });
const schema = await new Neo4jGraphQL({ typeDefs, driver }).getSchema();
const apollo = new ApolloServer({
  schema,
  plugins: [ApolloServerPluginCacheControlDisabled()],
  stopOnTerminationSignals: false,
});
await apollo.start();
const app = require("fastify")();
app.post(
  "/graphql",
  fastifyApolloHandler(apollo, { context: async () => ({ sessionConfig: { database } }) }),
);
console.log(JSON.stringify({ url: await app.listen({ host: "127.0.0.1", port: 0 }) }));
