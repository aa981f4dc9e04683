/** Drives a real server and database: GraphQL for rules and reads, and the public labels to see a build. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runBuild } from "../../../src/app/build/pipeline.js";
import { noProgress } from "../../../src/core/progress.js";
import { buildSettings } from "../../../src/core/settings/build.js";
import { scratchFolder } from "../../support/cli.js";
import { runCypher, wipeDatabase } from "../../support/neo4j.js";
import { startTestServer, type Json, type TestServer } from "../../support/server.js";
import { filesOf, idOf, type Kind, type Logs } from "./catalogue.js";

const SETTINGS = { threads: 1, keepBuilds: 100, epochs: 20, cmfRank: 0, trackPercentile: 60 };
const PAYLOAD = `rule { id } entity { id } userErrors { code message }
  effect { summary notes changesNothing blockedCount unblockedCount place listSeed { id } moved { id } entities { id } }`;
const ARGUMENT_TYPES: Record<string, string> = {
  name: "String!",
  alias: "String!",
  genre: "String!",
  reason: "String!",
  startsAt: "String",
  preview: "Boolean!",
  position: "Int!",
  boost: "Float!",
  strength: "Float!",
  artists: "[ID!]!",
};

export interface Mutation {
  name: string;
  args: Record<string, unknown>;
}

export interface BuiltNode {
  id: string;
  key: string;
  name: string;
  /** The ids that it links to from counts. */
  children: string[];
}

export class Product {
  private constructor(
    private readonly server: TestServer,
    private readonly token: string,
  ) {}

  /** Starts on an empty database. */
  static async start(): Promise<Product> {
    await wipeDatabase();
    const server = await startTestServer({ maxQueryCost: 100_000_000, compileAfterRuns: 5 });
    return new Product(server, await server.token());
  }

  close(): Promise<void> {
    return this.server.close();
  }

  query(text: string, variables?: object): Promise<Json> {
    return this.server.query(text, variables, this.token);
  }

  /** Asks one root field many times in one request. `args` are GraphQL arguments. */
  async each(field: string, args: string[], selection: string): Promise<Json[]> {
    if (args.length === 0) return [];
    const fields = args.map((one, at) => `f${at}: ${field}(${one}) { ${selection} }`);
    return Object.values(await this.query(`{ ${fields.join(" ")} }`));
  }

  async mutate({ name, args }: Mutation, preview = false): Promise<Json> {
    const given = Object.entries({ ...args, preview }).filter(([, value]) => value !== undefined);
    const input = name === "trackAdd" ? "TrackAddInput!" : "ArtistAddInput!";
    const declared = given.map(
      ([arg]) => `$${arg}: ${arg === "input" ? input : (ARGUMENT_TYPES[arg] ?? "ID!")}`,
    );
    const passed = given.map(([arg]) => `${arg}: $${arg}`);
    const text = `mutation (${declared.join()}) { payload: ${name}(${passed.join()}) { ${PAYLOAD} } }`;
    return (await this.query(text, Object.fromEntries(given))).payload;
  }

  async previewImport(csv: string): Promise<Json> {
    const text = `mutation ($csv: String!) { rulesImport(csv: $csv, preview: true) {
      ruleCount effect { entities { id } } userErrors { message } } }`;
    return (await this.query(text, { csv })).rulesImport;
  }

  /** Builds and activates. */
  async build(logs: Logs): Promise<{ id: string; nodes: BuiltNode[] }> {
    const folder = scratchFolder();
    const inputs = Object.entries(filesOf(logs)).map(([input, lines]) => {
      writeFileSync(join(folder, `${input}.csv`), lines.join("\n"));
      return [input, [join(folder, `${input}.csv`)]];
    });
    await runBuild(this.server.store, {
      inputs: Object.fromEntries(inputs),
      sample: false,
      settings: buildSettings.parse(SETTINGS),
      workDirectory: folder,
      force: true,
      progress: noProgress,
      onIngested: () => {},
    });
    await this.server.serving.settle();
    const rows = await runCypher<{ kind: Kind; key: string; name: string; children: [Kind, string][] }>(`
      MATCH (node:Format|Station|Genre|Artist|Track)
      RETURN [kind IN labels(node) WHERE kind IN ['Format', 'Station', 'Genre', 'Artist', 'Track']][0] AS kind,
        node.key AS key, node.name AS name,
        [(node)-[:SPINS_TRACK|SPINS_ARTIST|FEATURES_TRACK|FEATURES_ARTIST]->(child)
          | [CASE WHEN child:Track THEN 'Track' ELSE 'Artist' END, child.key]] AS children`);
    const nodes = rows.map(({ kind, key, name, children }) => ({
      id: idOf(kind, key),
      key,
      name,
      children: children.map((child) => idOf(...child)),
    }));
    return { id: (await this.query("{ activeBuild { id } }")).activeBuild.id, nodes };
  }

  async activate(id: string): Promise<void> {
    const text = "mutation ($id: ID!) { buildActivate(id: $id) { userErrors { message } } }";
    const { userErrors } = (await this.query(text, { id })).buildActivate;
    if (userErrors.length > 0) throw new Error(JSON.stringify(userErrors));
  }
}
