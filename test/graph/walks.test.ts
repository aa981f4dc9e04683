import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { groupOf } from "../../src/graph/groups.js";
import { linksFrom, type Link } from "../../src/graph/links.js";
import { neighbourhood } from "../../src/graph/neighbourhood.js";
import { closestRelative } from "../../src/graph/space.js";
import { pathsBetween, reachable } from "../../src/graph/walks.js";
import { makeGraph, type Sketch } from "./make-graph.js";

const { graph, index, keys, amended } = makeGraph([
  { kind: "Format", key: "rock", at: [0.1, 0], links: { radio: 1 } },
  { kind: "Station", key: "radio", at: [0.3, 0], links: { a: 4, x: 2 } },
  { kind: "Genre", key: "indie", at: [0, 0.2], links: { a: 1 } },
  { kind: "Artist", key: "a", at: [0.5, 0], links: { b: 3, x: 0.5, y: 0.5 } },
  { kind: "Artist", key: "b", at: [0.5, 0.1], links: { a: 2, y: 0.9, z: 0.1 } },
  { kind: "Track", key: "x", at: [0.8, 0] },
  { kind: "Track", key: "y", at: [0.8, 0.2] },
  { kind: "Track", key: "z", at: [0, 0.9] },
]);
const ALL = { maxHops: 6, limit: 100 };
const route = (path: Link[]) => path.map(({ child }) => graph.key(child)).join(" ");

describe("links", () => {
  it("continue through a tie from a cursor", () => {
    const after = { value: 0.5, entity: index("x") };
    expect(route(linksFrom(graph, index("a"), "children", { after }))).toBe("y");
  });

  it("hide a blocked pair from both ends, unless asked for", () => {
    const edited = amended((editor) => editor.block(index("y"), index("b")));
    expect(route(linksFrom(edited, index("b"), "children", { kind: "Track" }))).toBe("z");
    expect(linksFrom(edited, index("y"), "parents", {}).map(({ parent }) => parent)).toEqual([index("a")]);
    expect(linksFrom(edited, index("y"), "parents", { includeBlocked: true })).toHaveLength(2);
  });

  it("give a station its format and an artist its genre, if it has one", () => {
    const parents = ["radio", "a", "b"].map((key) => groupOf(graph, index(key)));
    expect(parents).toEqual([index("rock"), index("indie"), undefined]);
  });
});

describe("walks", () => {
  it("reach each entity once, by hops, though artists form a cycle", () => {
    const found = reachable(graph, index("rock"), "children", ALL);
    expect(found.map(({ entity, hops }) => `${graph.key(entity)}${hops}`).join(" ")).toBe(
      "radio1 a2 x2 b3 y3 z4",
    );
    expect(keys(reachable(graph, index("a"), "parents", ALL))).toEqual(["radio", "indie", "b", "rock"]);
  });

  it("pass through other kinds to the one asked for, within the hops allowed", () => {
    expect(keys(reachable(graph, index("z"), "parents", { ...ALL, kind: "Format" }))).toEqual(["rock"]);
    expect(reachable(graph, index("z"), "parents", { ...ALL, kind: "Format", maxHops: 3 })).toEqual([]);
  });

  it("do not pass through what is blocked, nor reach by a detour what is blocked for the start", () => {
    const edited = amended((editor) => {
      editor.block(index("b"), null);
      editor.block(index("x"), index("radio"));
    });
    expect(keys(reachable(edited, index("radio"), "children", ALL))).toEqual(["a", "y"]);
  });

  it("find the shortest paths first, and none from an entity to itself", () => {
    expect(pathsBetween(graph, index("rock"), index("y"), ALL).map(route)).toEqual([
      "radio a y",
      "radio a b y",
    ]);
    expect(pathsBetween(graph, index("a"), index("a"), ALL)).toEqual([]);
  });

  it("find exactly the simple paths of any graph", () => {
    const names = ["0", "1", "2", "3", "4", "5"];
    const property = fc.property(fc.array(fc.subarray(names), { minLength: 6, maxLength: 6 }), (rows) => {
      const random = makeGraph(
        rows.map((row, at) => ({
          kind: "Artist",
          key: names[at],
          links: Object.fromEntries(row.filter((key) => key !== names[at]).map((key) => [key, 1])),
        })),
      ).graph;
      const extend = (path: number[]): number[][] => {
        if (path.at(-1) === 5) return [path];
        const onward = linksFrom(random, path.at(-1)!, "children", {}).filter(
          ({ child }) => path.length <= 4 && !path.includes(child),
        );
        return onward.flatMap(({ child }) => extend([...path, child]));
      };
      const found = pathsBetween(random, 0, 5, { maxHops: 4, limit: 100 });
      expect(found.map((path) => [0, ...path.map(({ child }) => child)])).toEqual(
        extend([0]).sort((a, b) => a.length - b.length),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it("refuse to go on past their budget of links", () => {
    const names = Array.from({ length: 1010 }, (_, at) => `a${at}`);
    const links = Object.fromEntries(names.map((key) => [key, 1]));
    const complete = makeGraph(names.map((key) => ({ kind: "Artist", key, links }))).graph;
    expect(() => reachable(complete, 0, "children", { ...ALL, kind: "Track" })).toThrow(/fewer `maxHops`/);
  });
});

describe("the ball", () => {
  it("has the closest parent nearer the centre and the closest child nearer the rim", () => {
    expect(closestRelative(graph, index("a"), "parent")?.entity).toBe(index("radio"));
    expect(closestRelative(graph, index("a"), "child")?.entity).toBe(index("b"));
    expect(closestRelative(graph, index("a"), "child", "Track")?.entity).toBe(index("x"));
    expect(closestRelative(graph, index("rock"), "parent")).toBeUndefined();
  });

  it("finds the closest child by the index too, among many", () => {
    const ring = Array.from({ length: 6000 }, (_, at): Sketch => ({
      kind: "Track",
      key: `t${at}`,
      at: [0.9 * Math.cos(at / 1000), 0.9 * Math.sin(at / 1000)],
    }));
    const many = makeGraph([
      { kind: "Artist", key: "a", at: [0, 0.5] },
      { kind: "Track", key: "shallow", at: [0, 0.4] },
      ...ring,
    ]);
    expect(closestRelative(many.graph, 0, "child")?.entity).toBe(many.index("t1571"));
  });

  it("shows a neighbourhood with its centre first, nothing blocked, and links only within it", () => {
    const { entities, links } = neighbourhood(
      amended((editor) => editor.block(index("y"), null)),
      index("a"),
      100,
    );
    expect(entities[0]).toBe(index("a"));
    expect(entities.map((entity) => graph.key(entity)).sort()).toEqual([
      "a",
      "b",
      "indie",
      "radio",
      "rock",
      "x",
      "z",
    ]);
    expect(links).toHaveLength(8);
    expect(neighbourhood(graph, undefined, 3).entities).toHaveLength(3);
  });
});
