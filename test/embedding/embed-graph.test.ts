import { describe, expect, it } from "vitest";
import { kindRange } from "../../src/core/entities.js";
import type { Graph } from "../../src/graph/graph.js";
import type { Kind } from "../../src/core/kinds.js";
import { paperTrainingSettings } from "../../src/core/settings/training.js";
import { reconstructionMap } from "../../src/embedding/reconstruction.js";
import { isLinked, linksFrom } from "../../src/graph/links.js";
import { depth, isInsideBall } from "../../src/math/ball.js";
import { percentile } from "../../src/math/distributions.js";
import { nearest } from "../../src/graph/nearest.js";
import type { CountRow } from "../links/make-counts.js";
import { embedded, simulatedSpins } from "./radio.js";

const spins = simulatedSpins();
const built = await embedded(spins);

function every(graph: Graph, kind: Kind): number[] {
  const { start, end } = kindRange(graph.data.entities, kind);
  return Array.from({ length: end - start }, (_, at) => start + at);
}

function namesNear(graph: Graph, name: string, kind: Kind, limit: number): string[] {
  const from = graph.data.entities.keys.indexOf(name);
  return nearest(graph, graph.vector(from), { kind, limit, accept: (entity) => entity !== from }).map(
    ({ entity }) => graph.name(entity),
  );
}

const isUnlinked = (entity: number): boolean => linksFrom(built, entity, "parents", {}).length === 0;
const styleOf = (name: string): string => name.split(" ")[0];

/** The share of the entities of one kind whose nearest of another are all of their own style. */
function purity(graph: Graph, from: Kind, to: Kind, limit: number): number {
  const names = every(graph, from).map((entity) => graph.name(entity));
  return (
    names.filter((name) =>
      namesNear(graph, name, to, limit).every((other) => styleOf(other) === styleOf(name)),
    ).length / names.length
  );
}

describe("embedGraph", () => {
  it("gives every entity its own point inside the ball, linked or not", () => {
    const vectors = built.data.entities.keys.map((_, entity) => built.vector(entity));
    expect(every(built, "Track").filter((track) => isUnlinked(track)).length).toBeGreaterThan(100);
    expect(vectors.every(isInsideBall)).toBe(true);
    expect(new Set(vectors.map(String)).size).toBe(vectors.length);
  });

  it("sets formats above stations, and stations above tracks", () => {
    const median = (kind: Kind): number =>
      percentile(
        Float64Array.from(every(built, kind), (entity) => depth(built.vector(entity))),
        50,
      );
    expect(median("Format")).toBeLessThan(median("Station"));
    expect(median("Station")).toBeLessThan(median("Track"));
  });

  it("keeps each style together", () => {
    expect(purity(built, "Artist", "Track", 20)).toBe(1);
    expect(purity(built, "Track", "Station", 1)).toBe(1);
  });

  // A station links to a quarter of its style's tracks. The mixture loss leaves how often one is played to its audience.
  it.each([
    ["mixture", 0.45, 0.12],
    ["softmax", 0.95, 0.3],
  ] as const)(
    "with the %s loss, draws a station's linked tracks ahead of the others",
    async (loss, least, leastMap) => {
      const graph = await embedded(spins, { loss });
      const areLinked = every(graph, "Station").flatMap((station) =>
        nearest(graph, graph.vector(station), { kind: "Track", limit: 20 }).map(({ entity }) =>
          isLinked(graph, station, entity),
        ),
      );
      expect(areLinked.filter(Boolean).length / areLinked.length).toBeGreaterThan(least);
      expect(reconstructionMap(graph.data, 1)).toBeGreaterThan(leastMap);
    },
  );

  it.each([
    paperTrainingSettings,
    { loss: "triplet" },
    { loss: "softmax" },
    { loss: "softmax", anchors: "parent" },
    { loss: "softmax", rank: 4 },
    { rank: 10 },
    { rank: 16 },
  ] as const)("keeps styles together with %o", async (settings) => {
    expect(purity(await embedded(spins, settings), "Track", "Station", 1)).toBeGreaterThanOrEqual(0.95);
  });
});

describe("a warm start", () => {
  it("keeps every vector of unchanged data", async () => {
    expect((await embedded(spins, { previous: built, threads: 2 })).data.embedding).toEqual(
      built.data.embedding,
    );
  });

  it("learns what changed, places what is new, and leaves the rest", async () => {
    const changed = spins.filter(([, artist]) => artist !== "folk artist 3");
    for (let at = 0; at < 40; at++) {
      const station = `metal station ${at % 4}`;
      changed.push([station, "folk artist 3", `folk track ${3 + 20 * (at >> 2)}`, 50, 28] satisfies CountRow);
      changed.push([station, "newcomer", `debut ${at >> 2}`, 50, 28]);
    }
    const rebuilt = await embedded(changed, { previous: built });
    for (const name of ["folk artist 3", "folk track 23", "newcomer", "debut 0"]) {
      expect(namesNear(rebuilt, name, "Station", 2).map(styleOf), name).toEqual(["metal", "metal"]);
    }
    for (const name of ["blues artist 1", "disco station 2"]) {
      const before = namesNear(built, name, "Track", 20);
      expect(
        namesNear(rebuilt, name, "Track", 20).filter((track) => before.includes(track)).length,
      ).toBeGreaterThanOrEqual(16);
    }
  });
});
