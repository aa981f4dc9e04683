import { describe, expect, it } from "vitest";
import type { RefText } from "../../src/core/kinds.js";
import { editing, ref, SKETCH, smallBuild } from "./small-build.js";

const [ann, anne, bob] = (["Artist:ann", "Artist:anne", "Artist:bob"] as const).map(ref);
const [one, solo] = (["Track:ann/one", "Track:bob/solo"] as const).map(ref);

describe.each(["pin", "promote"] as const)("a preview of a %s rule", (type) => {
  it("names the list that a blocked item is missing from", () => {
    const editor = editing();
    editor.add({ type: "block-pair", parent: bob, entity: ann });
    expect(editor.add({ type, entity: one, seed: solo }).effect).toMatchObject({
      changesNothing: true,
      place: undefined,
      listSeed: editor.on().at("Track:bob/solo"),
    });
  });

  it("changes nothing for the list's own seed", () => {
    expect(editing().add({ type, entity: one, seed: one }).effect.changesNothing).toBe(true);
  });

  it("changes something where only a business rule, which a client may lift, leaves the item out", () => {
    const editor = editing();
    editor.add({ type: "add", kind: "Track", name: "One (Live)", key: "live", artists: [ann] });
    const { effect } = editor.add({ type, entity: ref("Track:live"), seed: one });
    expect(effect).toMatchObject({ changesNothing: false, place: undefined });
  });
});

it("finds the pin that a pin for every list moves, among many seeds with pins", () => {
  const seeds = Array.from({ length: 30 }, (_, at): RefText => `Artist:seed${at}`);
  const entities = { ...SKETCH.entities, ...Object.fromEntries(seeds.map((seed) => [seed, []])) };
  const editor = editing(smallBuild({ entities }));
  for (const seed of seeds) editor.add({ type: "pin", entity: solo, seed: ref(seed), position: 1 });
  editor.add({ type: "pin", entity: solo, seed: anne, position: 3 });
  const { effect } = editor.add({ type: "pin", entity: one, position: 3 });
  expect(editor.on().keys(effect.moved)).toEqual(["bob/solo"]);
});

it("names the first twenty pins that a pin moves, and counts the rest", () => {
  const tracks = Array.from({ length: 23 }, (_, at): RefText => `Track:bob/${at}`);
  const entities = {
    ...SKETCH.entities,
    ...Object.fromEntries(tracks.map((track) => [track, ["Artist:bob"]])),
  };
  const editor = editing(smallBuild({ entities }));
  for (const track of tracks) editor.add({ type: "pin", entity: ref(track) });
  const { notes } = editor.add({ type: "pin", entity: one }).effect;
  expect(notes.slice(21)).toEqual(["It causes 3 more moves."]);
});

it("says that a new version of a song competes with the one that is there", () => {
  const { effect } = editing().add({ type: "add", kind: "Track", name: "One (Live)", artists: [ann] });
  expect(effect.notes).toContainEqual(expect.stringContaining("a version of “one”"));
});
