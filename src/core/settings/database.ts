import { z } from "zod";

/** Keys that begin with `neo4j` are read from the environment without the `HOROTONE_` prefix. */
export const databaseSettings = z.object({
  neo4jUri: z.string().optional().describe("Use this Neo4j server instead of the managed one"),
  neo4jUsername: z.string().default("neo4j").describe("User on that server"),
  neo4jPassword: z.string().optional().describe("That user's password").meta({ secret: true }),
  neo4jDatabase: z.string().default("neo4j").describe("Database on that server"),
});
export type DatabaseSettings = z.infer<typeof databaseSettings>;
