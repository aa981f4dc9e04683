import { describe, expect, it } from "vitest";
import type { GraphEditor } from "../../src/graph/editor.js";
import type { Graph } from "../../src/graph/graph.js";
import { addLink, addSingle } from "../graph/amend.js";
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

function setGenre(editor: GraphEditor, artist: number, key: string): void {
  editor.setGenre(artist, editor.add({ kind: "Genre", key, name: key }, [{ entity: artist, weight: 1 }], 3));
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

  it("goes by the genre that an editor gave it, in place of a wrong one or of none", async () => {
    for (const genres of [["folk"], undefined]) {
      const built = await withGuest(genres);
      const graph = built.amended((editor) => setGenre(editor, built.id("guest"), "soul"));
      expect(inScene(tracksFor(built, { guest: 1 }, graph), "soul")).toBeGreaterThanOrEqual(7);
    }
  });

  it("takes for kin an artist whom an editor moved into its genre, and not one moved out", async () => {
    const built = await withGuest(["jazz"], [["jazz fm 0", "guest", "guest/2", 1, 28]]);
    const graph = built.amended((editor) => {
      setGenre(editor, built.id("folk 3"), "jazz");
      setGenre(editor, built.id("jazz 0"), "metal");
    });
    const listed = tracksFor(built, { guest: 1 }, graph);
    expect(inScene(listed, "folk 3")).toBeGreaterThan(0);
    expect(inScene(listed, "jazz 0")).toBe(0);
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

it("keeps each of two seed artists' own tracks to one in four of her places, however little is known of her", async () => {
  const more = [2, 3, 4, 5, 6, 7].map((track): CountRow => ["soul fm 0", "guest", `guest/${track}`, 1, 28]);
  const built = await withGuest(["soul"], more);
  const listed = tracksFor(built, { guest: 1, "metal 0": 1 });
  for (const artist of ["guest", "metal 0"]) expect([1, 2]).toContain(inScene(listed, artist));
});

describe("an added vote in the list of an artist whose own tracks have the most votes", async () => {
  const more = [2, 3, 4, 5, 6, 7].map((track): CountRow => ["soul fm 0", "guest", `guest/${track}`, 3, 28]);
  const built = await withGuest(["soul"], more);
  const placeOf = (name: string, graph: Graph) =>
    1 + tracksFor(built, { guest: 1 }, graph).findIndex((item) => item.name === name);

  it("puts a link of half strength at about the fifth place", () => {
    const graph = built.amended((editor) => addLink(editor, built.id("guest"), built.id("metal 9/5")));
    expect([4, 5, 6]).toContain(placeOf("metal 9/5", graph));
  });

  it("puts her new single in the top ten", () => {
    const graph = built.amended((editor) => addSingle(editor, "guest/new", built.id("guest")));
    expect([1, 5, 9]).toContain(placeOf("guest/new", graph));
  });
});
