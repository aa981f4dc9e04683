import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import type { Counts } from "../../src/core/counts.js";
import type { Registry } from "../../src/core/entities.js";
import type { RefText } from "../../src/core/kinds.js";
import { rowOf, rowsFrom } from "../../src/core/rows.js";
import type { Target } from "../../src/editorial/rule.js";
import { isBlocked } from "../../src/graph/blocks.js";
import { Graph } from "../../src/graph/graph.js";
import { ingestFiles, ingestPaths, spinsOf } from "../ingest/harness.js";
import { editing, NOW, ref } from "./small-build.js";

/*
 * Commit f8e2885 wrote `parted.json` from `parted.csv`, in which each row has a station of its own. It holds that
 * build's registry, and for a block of each of its artists and tracks the rule's target and the rows that it covered.
 */
const path = (name: string) => fileURLToPath(new URL(`../ingest/fixtures/names/${name}`, import.meta.url));
const released = JSON.parse(readFileSync(path("parted.json"), "utf8")) as {
  registry: [RefText, string][];
  blocks: { target: Target; covers: string[] }[];
};

function built({ entities, registry }: Counts) {
  const links = { ...rowsFrom(entities.keys.map(() => [])), scores: new Float64Array(0) };
  const embedding = { rank: 2, vectors: new Float32Array(2 * entities.keys.length) };
  return { build: new Graph({ entities, registry, links, embedding }), correctedAt: NOW - 1 };
}

const rebuild = (registry: Registry) => ingestPaths({ spins: [path("parted.csv")] }, { registry });

function blockedRows({ entities, stations }: Counts, graph: Graph) {
  return entities.keys.filter((_, station) =>
    rowOf(stations, station).some((track) => isBlocked(graph, track)),
  );
}

describe("after rebuilds that part and join what a released build had", () => {
  it("its keys resolve and its blocks cover what they covered", async () => {
    const first = await rebuild(new Map(released.registry));
    for (const counts of [first, await rebuild(first.registry)]) {
      const base = built(counts);
      expect(
        released.registry.filter(([key]) => !key.includes(": ") && base.build.find(ref(key)) === undefined),
      ).toEqual([]);
      for (const { target, covers } of released.blocks) {
        const editor = editing(base);
        const { rule } = editor.add({ type: "block", entity: { kind: target.kind, key: target.key } });
        Object.assign(rule.action, { entity: target });
        const rows = blockedRows(counts, editor.on().graph);
        expect([target.key, rows]).toEqual([target.key, expect.arrayContaining(covers)]);
        expect(rows.length).toBeLessThanOrEqual(covers.length + 3);
      }
    }
  });

  it.each([
    ["Artist:robins", ["s01", "s02"]],
    ["Artist:william", ["s06", "s07"]],
    ["Track:composer-a/prelude-in-b", ["s12"]],
  ] as const)("a new block of %s leaves its namesake alone", async (entity, rows) => {
    const counts = await rebuild(new Map(released.registry));
    const editor = editing(built(counts));
    editor.add({ type: "block", entity: ref(entity) });
    expect(blockedRows(counts, editor.on().graph)).toEqual(rows);
  });
});

it("keeps a block on both names when the title that joined them leaves the logs", async () => {
  const first = await ingestFiles({ spins: spinsOf(["Ke$ha", "Tik Tok"], ["Kesha", "Tik Tok"]) });
  const editor = editing(built(first));
  editor.add({ type: "block", entity: ref("Artist:kesha") });
  const spins = spinsOf(["Ke$ha", "Blow"], ["Kesha", "Praying"]);
  const second = await ingestFiles({ spins }, { registry: first.registry });
  expect(editor.on(built(second)).blocked).toHaveLength(4);
});

it("lets an editor add a namesake, which the build that has it takes over with its single", async () => {
  const first = await ingestFiles({ spins: spinsOf(["will.i.am", "Scream"]) });
  const editor = editing(built(first));
  const add = (name: string) =>
    editor.add({ type: "add", kind: "Artist", name, artists: [ref("Artist:william")] });
  expect(() => add("WILL.I.AM")).toThrow(/exists already/);
  const artist = { kind: "Artist", key: add("William").rule.action.entity.key } as const;
  editor.add({ type: "add", kind: "Track", name: "Penelope", artists: [artist] });
  const spins = spinsOf(["will.i.am", "Scream"], ["William", "Penelope"]);
  const second = await ingestFiles({ spins }, { registry: first.registry });
  const { graph } = editor.on(built(second));
  expect([graph.count, graph.name(graph.find(artist)!)]).toEqual([second.entities.keys.length, "William"]);
});
