import { describe, expect, it } from "vitest";
import type { Graph } from "../../src/graph/graph.js";
import { makeCounts, type CountRow } from "../links/make-counts.js";
import { inScene, SCENES, sceneLogs, top, train } from "./scenes.js";

const logs = sceneLogs();

/** A guest whom a folk station spun a few times, and a soul station once. Each scene's artists list it as their genre. */
function withGuest(genres: string[] | undefined, extra: CountRow[] = []) {
  const counts = makeCounts({
    spins: [
      ...logs.spins,
      ["folk fm 0", "guest", "guest/0", 6, 28],
      ["soul fm 0", "guest", "guest/1", 1, 28],
      ...extra,
    ],
  });
  counts.entities.details = counts.entities.keys.map((key) => {
    if (key === "guest") return { genres };
    const scene = SCENES.find((name) => new RegExp(`^${name} \\d$`).test(key));
    return scene ? { genres: [scene] } : null;
  });
  return train(counts);
}

type Built = Awaited<ReturnType<typeof train>>;
const tracksFor = (built: Built, seeds: Record<string, number>, graph: Graph = built.graph) =>
  top(built.recommenders.default!, graph, { kind: "Track", seeds: built.seeds(seeds) }, 12);

describe("a seed with a few spins", () => {
  it("takes from its stations what shares its genres, and not the station that spun it most", async () => {
    expect(inScene(tracksFor(await withGuest(["soul"]), { guest: 1 }), "soul")).toBeGreaterThanOrEqual(7);
  });

  it("follows its stations if it has no genres", async () => {
    expect(inScene(tracksFor(await withGuest(undefined), { guest: 1 }), "folk")).toBeGreaterThanOrEqual(7);
  });

  it("does not hide a much played newcomer whose genres are unknown", async () => {
    const built = await withGuest(["folk"], [["folk fm 0", "newcomer", "newcomer/0", 200, 28]]);
    expect(tracksFor(built, { guest: 1 }).map(({ name }) => name)).toContain("newcomer/0");
  });
});

it("gives no closeness vote to a seed that no play has placed, beside one that plays have", async () => {
  const lone: typeof logs.listens = [[["lone", "lone/0"]]];
  const built = await train({ listens: [...logs.listens, ...lone] });
  const seeds = built.seeds({ "folk 0": 1, lone: 1 });
  const model = built.recommenders.vectors!;
  const listed = top(model, built.graph, { kind: "Track", seeds }).map(({ entity }) => entity);
  const voters = model
    .explain(built.graph, { kind: "Track", seeds }, listed)
    .flatMap((parts) => parts.map(({ seed }) => seed));
  expect(new Set(voters)).toEqual(new Set([built.id("folk 0")]));
});
