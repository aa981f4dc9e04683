// Our own HTTP and Apollo stack, with a schema whose one field returns the answer given as JSON in the argument.
import { tmpdir } from "node:os";
import { buildSchema } from "graphql";
import { startServer } from "../../dist/api/server/start.js";
import { configSchema } from "../../dist/cli/config.js";
import type { Store } from "../../dist/store/open-store.js";

const schema = buildSchema(`
  type Query { artist(key: String): Artist }
  type Artist { name: String!, recommendedTracks(first: Int): Connection! }
  type Connection { edges: [Edge!]! }
  type Edge { score: Float!, node: Track! }
  type Track { key: String!, name: String!, artists: [Artist!]! }
`);
const { artist } = JSON.parse(process.argv[2]);
schema.getQueryType()!.getFields().artist.resolve = () => artist;

const emptyStore = {
  database: {},
  state: async () => ({ activeBuildId: null, editorialRevision: 0 }),
} as Store;
const config = configSchema.parse({ port: 0, home: tmpdir(), tokenSecret: crypto.randomUUID() });
const { url } = await startServer(emptyStore, config, { schema });
console.log(JSON.stringify({ url }));
