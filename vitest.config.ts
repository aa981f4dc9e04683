import { defineConfig } from "vitest/config";

export default defineConfig({
  // Without the alias, graphql loads twice: once as ESM and once as CommonJS.
  resolve: { alias: [{ find: /^graphql$/, replacement: "graphql/index.js" }] },
  test: {
    testTimeout: 120_000,
    hookTimeout: 180_000,
    projects: [
      {
        extends: true,
        test: { name: "unit", include: ["test/**/*.test.ts"], exclude: ["test/**/*.db.test.ts"] },
      },
      {
        // Neo4j Community has one database, so these files take turns on one server.
        extends: true,
        test: {
          name: "db",
          include: ["test/**/*.db.test.ts"],
          globalSetup: "test/support/neo4j-setup.ts",
          fileParallelism: false,
        },
      },
    ],
  },
});
