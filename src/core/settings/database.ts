import { z } from "zod";

/** The managed server's settings. They take effect when it next starts. */
export const managedSettings = z.object({
  databaseMemoryMb: z
    .int()
    .min(1024)
    .default(3072)
    .describe("Memory for the managed Neo4j, half as heap and half as page cache"),
  javaCommand: z.string().default("java").describe("The Java, 17 or 21, that runs the managed Neo4j"),
  javaOptions: z.array(z.string()).default([]).describe("More options for that Java"),
  downloadCache: z
    .string()
    .optional()
    .describe("Folder for Neo4j's jars, shared by all homes (default: ~/.cache/horotone)"),
});
export type ManagedSettings = z.infer<typeof managedSettings>;

/** Keys that begin with `neo4j` are read from the environment without the `HOROTONE_` prefix. */
export const databaseSettings = z.object({
  neo4jUri: z.string().optional().describe("Use this Neo4j server instead of the managed one"),
  neo4jUsername: z.string().default("neo4j").describe("User on that server"),
  neo4jPassword: z.string().optional().describe("That user's password").meta({ secret: true }),
  neo4jDatabase: z.string().default("neo4j").describe("Database on that server"),
  ...managedSettings.shape,
});
export type DatabaseSettings = z.infer<typeof databaseSettings>;
