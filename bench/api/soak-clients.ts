import { setTimeout as sleep } from "node:timers/promises";
import { Turns } from "../../src/core/turns.js";
import { distance } from "../../src/math/ball.js";
import { heavyQueries, type Catalogue } from "./heavy-queries.js";
import type { GraphQLRequest, Json, ServerProcess } from "./server-process.js";

/** The time that an edit has to reach the server that did not take it. */
const SPREAD_MS = 2000;
const EDIT_PAUSE_MS = 500;
const HEAVY_PAUSE_MS = 300;
const PROBE_PAUSE_MS = 200;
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
  /** Whether Neo4j is stopped or suspended. Meanwhile STORE_UNAVAILABLE is right for whatever needs it. */
  isOutage = false;
  /** When the servers last lost touch with Neo4j, until they have had time to regain it. */
  cutOffSince: number | undefined;
  requests = 0;
  heavyRequests = 0;
  /** The longest wait for a STORE_UNAVAILABLE. */
  slowestRefusalMs = 0;
  /** Heavy queries take turns here, so that memory can be measured between two of them. */
  readonly heavyTurns = new Turns();
  readonly wrongAnswers: string[] = [];
  readonly unexpectedErrors: string[] = [];
  /** For each acknowledged rule, the status that it must end with. Undefined where an undo got no answer. */
  readonly rules = new Map<string, "ACTIVE" | "UNDONE" | undefined>();
  /** The first answer seen for each build and artist, of the parts that no block changes. */
  readonly firstAnswers = new Map<string, string>();
  private readonly blocks = new Map<string, { rule: string; since: number }>();

  constructor(
    /** The server that each client is sent to, as by a load balancer. */
    readonly servers: ServerProcess[],
    private readonly artist: () => string,
    private readonly token: string,
  ) {}

  async read(place: number): Promise<void> {
    for (let turn = 0; this.running; turn++) {
      const server = this.servers[place];
      const key = this.artist();
      // An edit reaches the other server through Neo4j, so one made just before an outage waits for its end.
      const dueBefore =
        server === this.servers[0] ? performance.now() : (this.cutOffSince ?? performance.now()) - SPREAD_MS;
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

  /** Sends each server in turn the heaviest queries that it admits. */
  async strain(catalogue: Catalogue): Promise<void> {
    for (let round = 0; this.running; round++) {
      for (const request of Object.values(heavyQueries(catalogue, round))) {
        for (let place = 0; place < this.servers.length && this.running; place++) {
          if (await this.heavyTurns.take(() => this.ask(this.servers[place], request))) this.heavyRequests++;
          await sleep(HEAVY_PAUSE_MS);
        }
      }
    }
  }

  /** A server that can answer from memory must stay in the load balancer. */
  async probe(place: number): Promise<void> {
    for (; this.running; await sleep(PROBE_PAUSE_MS)) {
      const response = await fetch(`${this.servers[place].url}/readyz`);
      const body = await response.text();
      if (!response.ok) this.unexpectedErrors.push(`/readyz: ${body}`);
    }
  }

  /** Undefined if the request failed. */
  private async ask(server: ServerProcess, request: GraphQLRequest): Promise<Json> {
    const began = performance.now();
    const beganInOutage = this.isOutage;
    const token = request.query.startsWith("mutation") ? this.token : undefined;
    const { data, errors } = await server
      .request(request, token)
      .catch((error: unknown) => ({ data: undefined, errors: [{ message: String(error) }] as Json[] }));
    this.requests++;
    if (!errors) return data;
    const needsStore =
      token !== undefined || (request.query === PAGE && (request.variables as Json).evidence);
    const expected =
      needsStore && (beganInOutage || this.isOutage) && errors[0].extensions?.code === "STORE_UNAVAILABLE";
    if (expected) this.slowestRefusalMs = Math.max(this.slowestRefusalMs, performance.now() - began);
    else this.unexpectedErrors.push(JSON.stringify(errors[0]));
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
