import { setTimeout as sleep } from "node:timers/promises";
import { distance } from "../../src/math/ball.js";
import type { GraphQLRequest, Json, ServerProcess } from "./server-process.js";

/** The time that an edit has to reach the server that did not take it. */
const SPREAD_MS = 2000;
const EDIT_PAUSE_MS = 500;
const BLOCKS_IN_FORCE = 10;
const DISTANCE_TOLERANCE = 1e-9;

const PAGE = `query ($key: String!, $evidence: Boolean!) {
  activeBuild { id }
  artist(key: $key) {
    embedding
    recommendedTracks { edges { node { id } } }
    nearest(kind: TRACK, first: 10) { edges { distance node { id embedding } } }
    parents(first: 5, includeBlocked: true) { edges { score node { id } evidence @include(if: $evidence) { score } } }
  }
}`;
const PLAYLIST = `query ($key: String!) { playlist(input: { seeds: [{ kind: ARTIST, key: $key }] }) { items { track { id } } } }`;
const SEARCH = `query ($key: String!) { search(text: $key, first: 10) { id } }`;
const BLOCK = `mutation ($id: ID!) { entityBlock(id: $id, reason: "soak") { rule { id } } }`;
const UNDO = `mutation ($id: ID!) { ruleUndo(id: $id, reason: "soak") { rule { id } } }`;

/** Readers and an editor, who check every answer against what has been acknowledged. Edits go to the first server. */
export class SoakClients {
  running = true;
  /** When Neo4j was told to stop, until it is back. Meanwhile STORE_UNAVAILABLE is right for whatever needs it. */
  outageSince: number | undefined;
  requests = 0;
  readonly wrongAnswers: string[] = [];
  readonly unexpectedErrors: string[] = [];
  /** For each acknowledged rule, the status that it must end with. Undefined where an undo got no answer. */
  readonly rules = new Map<string, "ACTIVE" | "UNDONE" | undefined>();
  /** The first answer seen for each build and artist, of the parts that no block changes. */
  readonly firstAnswers = new Map<string, string>();
  private readonly blocks = new Map<string, { rule: string; since: number }>();

  constructor(
    private readonly servers: ServerProcess[],
    private readonly artist: () => string,
    private readonly token: string,
  ) {}

  async read(server: ServerProcess): Promise<void> {
    for (let turn = 0; this.running; turn++) {
      const key = this.artist();
      // An edit reaches the other server through Neo4j, so one made just before an outage waits for its end.
      const dueBefore =
        server === this.servers[0] ? performance.now() : (this.outageSince ?? performance.now()) - SPREAD_MS;
      const query = [PAGE, PAGE, PAGE, PLAYLIST, SEARCH][turn % 5];
      const data = await this.ask(server, { query, variables: { key, evidence: turn % 5 === 0 } });
      if (!data || query === SEARCH) continue;
      if (data.artist) this.checkPage(key, data);
      for (const id of recommendedIn(data)) {
        if ((this.blocks.get(id)?.since ?? Infinity) < dueBefore)
          this.wrongAnswers.push(`${id} is blocked, and listed for ${key}`);
      }
    }
  }

  async edit(): Promise<void> {
    const [server] = this.servers;
    for (; this.running; await sleep(EDIT_PAUSE_MS)) {
      const listed = await this.ask(server, { query: PLAYLIST, variables: { key: this.artist() } });
      if (!listed) continue;
      const [id] = recommendedIn(listed);
      const rule = (await this.ask(server, { query: BLOCK, variables: { id } }))?.entityBlock.rule?.id;
      if (rule) {
        this.rules.set(rule, "ACTIVE");
        this.blocks.set(id, { rule, since: performance.now() });
      }
      if (this.blocks.size <= BLOCKS_IN_FORCE) continue;
      const [[track, oldest]] = this.blocks;
      this.blocks.delete(track);
      const undone = await this.ask(server, { query: UNDO, variables: { id: oldest.rule } });
      this.rules.set(oldest.rule, undone?.ruleUndo.rule ? "UNDONE" : undefined);
    }
  }

  /** Undefined if the request failed. */
  private async ask(server: ServerProcess, request: GraphQLRequest): Promise<Json> {
    const beganInOutage = this.outageSince !== undefined;
    const token = request.query.startsWith("mutation") ? this.token : undefined;
    const { data, errors } = await server
      .request(request, token)
      .catch((error: unknown) => ({ data: undefined, errors: [{ message: String(error) }] as Json[] }));
    this.requests++;
    if (!errors) return data;
    const needsStore =
      token !== undefined || (request.query === PAGE && (request.variables as Json).evidence);
    const expected =
      needsStore &&
      (beganInOutage || this.outageSince !== undefined) &&
      errors[0].extensions?.code === "STORE_UNAVAILABLE";
    if (!expected) this.unexpectedErrors.push(JSON.stringify(errors[0]));
    return undefined;
  }

  private checkPage(key: string, { activeBuild, artist }: Json): void {
    const lasting = JSON.stringify([
      artist.embedding,
      artist.parents.edges.map(({ score, node }: Json) => [score, node.id]),
    ]);
    const name = `${activeBuild.id} ${key}`;
    if (!this.firstAnswers.has(name)) this.firstAnswers.set(name, lasting);
    const checks = {
      "changed within a build": this.firstAnswers.get(name) === lasting,
      "has evidence that is not its link's": artist.parents.edges.every(
        ({ score, evidence }: Json) => (evidence?.score ?? score) === score,
      ),
      "has wrong or unordered distances": artist.nearest.edges.every(
        (edge: Json, at: number, edges: Json[]) =>
          Math.abs(edge.distance - distance(artist.embedding, edge.node.embedding)) < DISTANCE_TOLERANCE &&
          edge.distance >= (edges[at - 1]?.distance ?? 0),
      ),
      "has a short page": artist.recommendedTracks.edges.length === 20,
    };
    for (const [fault, passed] of Object.entries(checks))
      if (!passed) this.wrongAnswers.push(`${name} ${fault}`);
  }
}

function recommendedIn({ artist, playlist }: Json): string[] {
  if (playlist) return playlist.items.map(({ track }: Json) => track.id);
  return [...artist.recommendedTracks.edges, ...artist.nearest.edges].map(({ node }) => node.id);
}
