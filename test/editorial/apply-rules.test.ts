import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { RefText } from "../../src/core/kinds.js";
import { correctionsOf } from "../../src/editorial/apply-rules.js";
import { Refusal } from "../../src/editorial/fields.js";
import { type RuleInput } from "../../src/editorial/request.js";
import { blockedOnlyIn, isBlocked } from "../../src/graph/blocks.js";
import { genreNames, groupOf } from "../../src/graph/groups.js";
import { addedLinks, linksFrom } from "../../src/graph/links.js";
import { steersOf } from "../../src/graph/steers.js";
import { isInsideBall } from "../../src/math/ball.js";
import { DAY, editing, NOW, ref, SKETCH, smallBuild } from "./small-build.js";

const [ann, anne, bob, fm] = (["Artist:ann", "Artist:anne", "Artist:bob", "Station:fm"] as const).map(ref);
const [one, solo] = (["Track:ann/one", "Track:bob/solo"] as const).map(ref);
const single = { type: "add", kind: "Track", name: "New Song", artists: [ann] } satisfies RuleInput["action"];
const iso = (time: number): string => new Date(time).toISOString();

/** A later build in which Anne has turned out to be Ann. */
const joined = smallBuild({
  entities: { "Artist:ann": [], "Track:ann/one": ["Artist:ann"], "Track:ann/two": ["Artist:ann"] },
  redirects: [
    ["Artist:anne", "ann"],
    ["Track:anne/two", "ann/two"],
  ],
  builtAt: NOW + DAY,
});

describe("blocks", () => {
  it("take an artist's tracks, guest spots and later singles too", () => {
    const editor = editing();
    const { effect } = editor.add({ type: "block", entity: ann });
    expect(effect).toMatchObject({ blockedCount: 3, notes: ["2 tracks will no longer be recommended."] });
    editor.add(single);
    expect(editor.on().blocked).toEqual(["ann", "ann/new-song", "ann/one", "bob/duet"]);
  });

  it("of an added artist leave the build's tracks alone", () => {
    const editor = editing();
    for (const name of ["Cy", "Di"]) editor.add({ type: "add", kind: "Artist", name, artists: [ann] });
    editor.add({ type: "block", entity: ref("Artist:di") });
    expect(editor.on().blocked).toEqual(["di"]);
  });

  it("follow corrected performers in both directions", () => {
    const editor = editing();
    editor.add({ type: "block", entity: ann });
    editor.add({ type: "performers", entity: one, artists: [bob] });
    editor.add({ type: "performers", entity: solo, artists: [bob, ann] });
    expect(editor.on().blocked).toEqual(["ann", "bob/duet", "bob/solo"]);
  });

  it("follow a redirect into a later build", () => {
    const editor = editing();
    editor.add({ type: "block", entity: ref("Track:anne/two") });
    expect(editor.on(joined).blocked).toEqual(["ann/two"]);
  });

  it("hold in an older build that knows the entity by another key, or as two", () => {
    const editor = editing(joined);
    editor.add({ type: "block", entity: ref("Track:ann/two") });
    expect(editor.on(smallBuild()).blocked).toEqual(["anne/two"]);
    editor.add({ type: "block", entity: ann });
    expect(editor.on(smallBuild()).blocked).toEqual(["ann", "ann/one", "anne", "anne/two", "bob/duet"]);
  });

  it("hold on both parts of a later split, and on the whole before it, but not on a part split off earlier", () => {
    const parted = smallBuild({ entities: { "Artist:ann": [], "Artist:Ann!": [] } });
    const blocksAfterSplit = (madeIn: typeof parted, key: RefText): string[][] => {
      const editor = editing();
      editor.add({ type: "split", entity: ann, alias: "Ann!" });
      editing(madeIn, editor.rules).add({ type: "block", entity: ref(key) });
      return [editor.on(parted).blocked, editor.on().blocked.slice(0, 1)];
    };
    expect(blocksAfterSplit(smallBuild(), "Artist:ann")).toEqual([["Ann!", "ann"], ["ann"]]);
    expect(blocksAfterSplit(parted, "Artist:ann")).toEqual([["ann"], ["ann"]]);
    expect(blocksAfterSplit(parted, "Artist:Ann!")).toEqual([["Ann!"], ["ann"]]);
  });

  it("pass to the survivor of a merge, and return when it is undone", () => {
    const editor = editing();
    editor.add({ type: "block", entity: anne });
    const { rule, effect } = editor.add({ type: "merge", entity: anne, into: ann });
    expect(editor.on().blocked).toContain("ann/one");
    expect(effect.notes).toContain("2 tracks will no longer be recommended.");
    rule.undoneAt = iso(NOW);
    expect(editor.on().blocked).toEqual(["anne", "anne/two"]);
  });

  it("pass to the survivor in a build that lacks the duplicate", () => {
    const editor = editing();
    editor.add({ type: "block", entity: bob });
    editor.add({ type: "merge", entity: bob, into: ann });
    expect(editor.on(joined).blocked).toContain("ann");
  });

  it("of a pair hold from that seed only", () => {
    const editor = editing();
    editor.add({ type: "block-pair", parent: fm, entity: ann });
    const { graph, at } = editor.on();
    const blockedFrom = (seed: RefText): boolean => isBlocked(graph, at("Track:bob/duet"), at(seed));
    expect([blockedFrom("Station:fm"), blockedFrom("Artist:bob")]).toEqual([true, false]);
  });

  it("of a pair lapse when the two are merged", () => {
    const editor = editing();
    editor.add({ type: "block-pair", parent: ann, entity: anne });
    editor.add({ type: "merge", entity: anne, into: ann });
    const { graph, at } = editor.on();
    expect(isBlocked(graph, at("Track:ann/one"), at("Artist:ann"))).toBe(false);
  });

  it("beat pins", () => {
    const editor = editing();
    editor.add({ type: "block", entity: ann });
    const { effect } = editor.add({ type: "pin", entity: one });
    expect(effect).toMatchObject({ changesNothing: true, place: undefined });
    expect(effect.notes[0]).toMatch(/a block beats a pin/);
    expect(editor.add({ type: "pin", entity: solo }).effect).toMatchObject({ place: 1, moved: [] });
  });
});

it("keeps a rule to its period, and says when the rules next change", () => {
  const editor = editing();
  editor.add({ type: "block", entity: one }, { startsAt: "2030-01-11", expiresAt: "2030-01-12 14:00+02:00" });
  const [start, end] = [NOW + DAY / 2, NOW + 2 * DAY];
  const times = [start - 1, start, end - 1, end];
  expect(times.map((time) => editor.on(undefined, time).blocked.length)).toEqual([0, 1, 1, 0]);
  expect(times.map((time) => editor.on(undefined, time).rules.nextChange())).toEqual([
    start,
    end,
    end,
    Infinity,
  ]);
});

describe("a merge", () => {
  it("moves keys, links, credits and spellings to the survivor", () => {
    const editor = editing();
    editor.add({ type: "merge", entity: anne, into: ann });
    const { graph, at, children, parents, performers, blocked } = editor.on();
    expect(graph.find(anne)).toBe(at("Artist:ann"));
    expect(children("Artist:ann")).toEqual([["bob/solo", 0.4]]);
    expect(parents("Artist:ann")).toEqual([
      ["fm", 3],
      ["pop", 1],
    ]);
    expect(children("Station:fm").slice(0, 2)).toEqual([
      ["ann", 3],
      ["ann/one", 0.9],
    ]);
    expect(performers("Track:anne/two")).toEqual(["ann"]);
    expect(graph.details(at("Artist:ann"))?.aliases).toEqual(["Ann!", "anne"]);
    expect(blocked).toEqual(["anne"]);
  });

  it("leaves the duplicate's name with the survivor, in a build whose logs lack it", () => {
    const editor = editing();
    const renaming = editor.add({ type: "rename", entity: anne, name: "Zed" }).rule;
    const { rule } = editor.add({ type: "merge", entity: anne, into: ann });
    renaming.undoneAt = iso(NOW);
    const spellings = (): string[] => editor.on(joined, NOW + 3 * DAY).graph.spellings(0);
    expect(spellings()).toEqual(["ann", "anne"]);
    rule.undoneAt = iso(NOW + 2 * DAY);
    expect(spellings()).toEqual(["ann", "anne"]);
  });

  it("gives a survivor with no genre that of its first duplicate", () => {
    const editor = editing();
    editor.add({ type: "merge", entity: ann, into: anne });
    editor.add({ type: "genre", entity: bob, genre: "ska" });
    editor.add({ type: "merge", entity: bob, into: anne });
    const { graph, at } = editor.on();
    expect(graph.name(groupOf(graph, at("Artist:anne"))!)).toBe("pop");
  });

  it("gives a survivor no name of an entity that the duplicate was once merged into", () => {
    const editor = editing();
    const { rule } = editor.add({ type: "merge", entity: anne, into: bob });
    editor.add({ type: "rename", entity: bob, name: "Zed" });
    rule.undoneAt = iso(NOW);
    editor.add({ type: "merge", entity: anne, into: ann });
    expect(editor.on(joined, NOW + 2 * DAY).graph.spellings(0)).toEqual(["ann", "anne"]);
  });

  it("keeps the order of duplicates for a genre that a build has passed on, or that came with an addition", () => {
    const editor = editing();
    editor.add({ type: "genre", entity: bob, genre: "rock" });
    editor.add({ type: "merge", entity: bob, into: anne });
    const built = smallBuild({
      entities: { "Genre:pop": [], "Genre:rock": [], "Artist:ann": [], "Artist:anne": [], "Artist:cy": [] },
      links: [
        ["Genre:pop", "Artist:ann", 1],
        ["Genre:rock", "Artist:anne", 1],
      ],
      redirects: [["Artist:bob", "anne"]],
    });
    const later = editing(built, editor.rules);
    later.add({ type: "add", kind: "Artist", name: "Di", genre: "rock" });
    for (const entity of [ann, anne, ref("Artist:di")])
      later.add({ type: "merge", entity, into: ref("Artist:cy") });
    const { graph, at } = later.on();
    expect(graph.name(groupOf(graph, at("Artist:cy"))!)).toBe("pop");
  });

  it("does not bring back the genre that the duplicate was corrected out of", () => {
    const editor = editing();
    editor.add({ type: "genre", entity: bob, genre: "ska" });
    editor.add({ type: "merge", entity: bob, into: ann });
    expect([editor.on().children("Genre:rock"), editor.on().children("Genre:pop")]).toEqual([
      [],
      [["ann", 1]],
    ]);
  });

  it("can be retried with an old id, as can the split that reverses it", () => {
    const editor = editing(smallBuild({ ...SKETCH, redirects: [["Artist:annie", "anne"]] }));
    const merge = { type: "merge", entity: ref("Artist:annie"), into: ann } as const;
    for (const action of [merge, { type: "split", entity: anne, alias: "anne" } as const])
      expect(editor.add(action).rule).toBe(editor.add(action).rule);
  });

  it("leaves one survivor when two servers merge a pair in opposite directions", () => {
    const [first, second] = [editing(), editing()];
    first.add({ type: "merge", entity: anne, into: ann });
    first.rules.push(second.add({ type: "merge", entity: ann, into: anne }).rule);
    expect(first.on().blocked).toEqual(["anne"]);
  });
});

describe("corrections", () => {
  it("move an artist to another genre, creating it if need be", () => {
    const editor = editing();
    editor.add({ type: "genre", entity: ann, genre: "ROCK" });
    expect(editor.on().children("Genre:rock")).toEqual([
      ["ann", 1],
      ["bob", 1],
    ]);
    editor.add({ type: "genre", entity: ann, genre: "Zydeco" });
    const { graph, at, children } = editor.on();
    expect([children("Genre:pop"), children("Genre:rock"), children("Genre:zydeco")]).toEqual([
      [],
      [["bob", 1]],
      [["ann", 1]],
    ]);
    expect(genreNames(graph, at("Artist:ann"))).toEqual(["Zydeco", "folk"]);
  });

  it("leave a new genre its first name once its rename is undone, whichever rule now creates it", () => {
    const editor = editing();
    editor.add({ type: "genre", entity: ann, genre: "Ska" });
    editor.add({ type: "rename", entity: ref("Genre:ska"), name: "Zed" });
    editor.add({ type: "genre", entity: bob, genre: "Zed" });
    for (const rule of editor.rules.slice(0, 2)) rule.undoneAt = iso(NOW);
    const { graph, at } = editor.on();
    expect(graph.spellings(at("Genre:ska"))).toEqual(["Ska"]);
    expect(correctionsOf(editor.on())).toMatchObject([{ genreName: "Ska" }]);
  });

  it("take the genre of this very name, where another differs from it in case", () => {
    const editor = editing();
    editor.add({ type: "rename", entity: ref("Genre:rock"), name: "Pop" });
    const keyOf = (genre: string): unknown => editor.add({ type: "genre", entity: anne, genre }).rule.action;
    expect(["Pop", "pop"].map(keyOf)).toMatchObject([{ genre: { key: "rock" } }, { genre: { key: "pop" } }]);
  });

  it("add a track only to the performers that the build does not credit", () => {
    const editor = editing();
    editor.add({ type: "performers", entity: one, artists: [ann, bob] });
    const { graph, at, keys } = editor.on();
    expect(keys(graph.addedTracksBy(at("Artist:ann")))).toEqual([]);
    expect(keys(graph.addedTracksBy(at("Artist:bob")))).toEqual(["ann/one"]);
  });

  it("to a part that was split off do not pass to the whole when the split is undone", () => {
    const editor = editing();
    const { rule } = editor.add({ type: "split", entity: ann, alias: "Ann!" });
    const parted = editing(smallBuild({ entities: { "Artist:ann": [], "Artist:Ann!": [] } }), editor.rules);
    parted.add({ type: "rename", entity: ref("Artist:Ann!"), name: "Zed" });
    parted.add({ type: "genre", entity: ref("Artist:Ann!"), genre: "rock" });
    rule.undoneAt = iso(NOW);
    const whole = editor.on(smallBuild({ ...SKETCH, redirects: [["Artist:Ann!", "ann"]] }));
    const { graph, at } = whole;
    expect([graph.name(at("Artist:ann")), genreNames(graph, at("Artist:ann"))[0]]).toEqual(["ann", "pop"]);
    expect(correctionsOf(whole)).toEqual([]);
  });

  it("that repeat an added artist's genre leave her links as they are", () => {
    const editor = editing();
    editor.add({
      type: "add",
      kind: "Artist",
      name: "Cy",
      genre: "pop",
      firstPlays: [{ station: fm, plays: 6 }],
    });
    const links = (): unknown => addedLinks(editor.on().graph, editor.on().at("Artist:cy"), "parents");
    const before = links();
    editor.add({ type: "genre", entity: ref("Artist:cy"), genre: "pop" });
    expect(links()).toEqual(before);
  });

  it("are undone at once even in a build that was made with them", () => {
    const editor = editing();
    editor.add({ type: "genre", entity: ann, genre: "rock" });
    editor.add({ type: "performers", entity: one, artists: [bob] });
    const sketch = {
      entities: { ...SKETCH.entities, "Track:ann/one": ["Artist:bob" as const] },
      links: [["Genre:rock", "Artist:ann", 1] as [RefText, RefText, number]],
    };
    for (const rule of editor.rules) rule.undoneAt = iso(NOW + 2 * DAY);
    const madeWith = editor.on(smallBuild({ ...sketch, builtAt: NOW + DAY }), NOW + 4 * DAY);
    expect([madeWith.parents("Artist:ann"), madeWith.performers("Track:ann/one")]).toEqual([
      [["pop", 1]],
      ["ann"],
    ]);
    // A build made after the undo has these facts from its own catalogue.
    const madeAfter = editor.on(smallBuild({ ...sketch, builtAt: NOW + 3 * DAY }), NOW + 4 * DAY);
    expect([madeAfter.parents("Artist:ann"), madeAfter.performers("Track:ann/one")]).toEqual([
      [["rock", 1]],
      ["bob"],
    ]);
  });

  it("reach the next build until they are undone", () => {
    const editor = editing();
    editor.add({ type: "block", entity: bob });
    expect(editor.add({ type: "split", entity: ann, alias: "Ann!" }).effect.notes[0]).toMatch(/next build/);
    editor.add({ type: "merge", entity: anne, into: ann }).rule.undoneAt = iso(NOW);
    expect(correctionsOf(editor.on())).toEqual([{ type: "split", entity: ann, alias: "Ann!" }]);
  });

  it("keep no alias of an undone rename, though a newer one replaced that name", () => {
    const editor = editing();
    for (const name of ["Bo", "Bobby"]) editor.add({ type: "rename", entity: bob, name });
    editor.rules[0].undoneAt = iso(NOW);
    const { graph, at } = editor.on();
    expect(graph.spellings(at("Artist:bob"))).toEqual(["Bobby", "bob"]);
  });

  it("let the newest name win, even where it repeats an older rule", () => {
    const editor = editing();
    for (const name of ["Annie", "Anna", "Annie", "Annie"]) editor.add({ type: "rename", entity: ann, name });
    const { graph, at } = editor.on();
    expect([graph.name(at("Artist:ann")), editor.rules.length]).toEqual(["Annie", 3]);
  });
});

it("scores an added link by its place among the parent's own", () => {
  const scoreAt = (strength: number): unknown => {
    const editor = editing();
    editor.add({ type: "link", parent: fm, entity: solo, strength });
    return Object.fromEntries(editor.on().parents("Track:bob/solo")).fm;
  };
  expect([0, 0.5, 1].map(scoreAt)).toEqual([0.1, 0.5, 0.9]);
});

it("lists a linked genre among the genres of an artist who has no other", () => {
  const editor = editing();
  editor.add({ type: "link", parent: ref("Genre:rock"), entity: anne });
  const { graph, at } = editor.on();
  expect(genreNames(graph, at("Artist:anne"))).toEqual(["rock"]);
});

it("stores an overridden link strength anew, though the build has the link and nothing changes yet", () => {
  const editor = editing();
  for (const strength of [0.25, 0.5, 0.25, 0.25])
    expect(editor.add({ type: "link", parent: fm, entity: one, strength }).effect.changesNothing).toBe(true);
  expect(editor.rules).toMatchObject([0.25, 0.5, 0.25].map((strength) => ({ action: { strength } })));
  expect(editor.book().undo(editor.rules[2].id).effect.changesNothing).toBe(true);
});

describe("a new single", () => {
  it("is linked from its artist and stations, at a point that other rules do not move", () => {
    const [alone, busy] = [editing(), editing()];
    busy.add({ type: "add", kind: "Artist", name: "Cy", artists: [bob] });
    const points = [alone, busy].map((editor) => {
      editor.add({ ...single, firstPlays: [{ station: fm, plays: 10 }] });
      const { graph, at, parents } = editor.on();
      expect(parents("Track:ann/new-song")).toEqual([
        ["ann", 1],
        ["fm", 0.5],
      ]);
      return graph.vector(at("Track:ann/new-song"));
    });
    expect(points[0]).toEqual(points[1]);
  });

  it.each([
    ["its own key", "id-7", "Track:id-7", []],
    ["an id that the registry knows its name by", undefined, "Track:id-7", [["Track:ann/new-song", "id-7"]]],
    ["its title alone", "id-7", "Track:x/New Song", []],
  ] as const)(
    "is taken over by a build that has it under %s, and keeps its block and details",
    (_, key, real, redirects) => {
      const editor = editing();
      const { entity } = editor.add({ ...single, key, details: { explicit: true } }).rule.action;
      editor.add({ type: "block", entity });
      const later = smallBuild({
        entities: { ...SKETCH.entities, [real]: ["Artist:ann"] },
        redirects: redirects.map((pair) => [...pair]),
      });
      const { graph, at, blocked } = editor.on(later);
      expect([graph.provisionalOfKind("Track"), graph.find(entity), blocked]).toEqual([
        [],
        at(real),
        [ref(real).key],
      ]);
      expect(graph.details(at(real))).toEqual({ explicit: true });
    },
  );

  it("answers to the keys that builds gave it, once the logs have dropped it again", () => {
    const editor = editing();
    editor.add(single);
    const keys = ["Track:ann/new-song", "Track:anne/new-song", "Track:id-7"] as const;
    const redirects = keys.slice(0, 2).map((key): [RefText, string] => [key, "id-7"]);
    const { graph } = editor.on(smallBuild({ ...SKETCH, redirects }));
    expect(keys.map((key) => graph.find(ref(key)))).toEqual(keys.map(() => graph.count - 1));
  });

  it("stays blocked after a rollback, where the block was put on the track that took it over", () => {
    const editor = editing();
    editor.add({ ...single, key: "id-7" });
    const later = smallBuild({ entities: { ...SKETCH.entities, "Track:ann/new-song": ["Artist:ann"] } });
    editing(later, editor.rules).add({ type: "block", entity: ref("Track:ann/new-song") });
    expect(editor.on().blocked).toEqual(["id-7"]);
  });

  it("is refused where its artist has that title, by a rename, a credit or a merge too", () => {
    const editor = editing();
    const isRefused = (name: string): boolean => {
      const row = {
        type: "add",
        kind: "Track",
        name,
        reason: "test",
        value: JSON.stringify({ artists: [ann] }),
      };
      return "refusals" in editor.book().import([{ line: 2, row }]);
    };
    const titles = ["duet (Remastered)", "Uno", "solo", "two"];
    expect(titles.map(isRefused)).toEqual([true, false, false, false]);
    editor.add({ type: "performers", entity: ref("Track:bob/duet"), artists: [bob] });
    editor.add({ type: "rename", entity: one, name: "Uno" });
    editor.add({ type: "performers", entity: solo, artists: [ann] });
    editor.add({ type: "merge", entity: anne, into: ann });
    expect(titles.map(isRefused)).toEqual([false, true, true, true]);
  });

  it("is linked too where a catalogue lists it before any play", () => {
    const listed = smallBuild({ entities: { "Artist:ann": [], "Track:ann/new-song": ["Artist:ann"] } });
    listed.build.data.entities.plays.fill(0);
    const editor = editing(listed);
    editor.add(single);
    expect(editor.on().parents("Track:ann/new-song")).toEqual([["ann", 1]]);
  });

  it("keeps its artist, and a block on that artist, in a build that lacks the artist", () => {
    const editor = editing();
    editor.add(single);
    editor.add({ type: "block", entity: ann });
    const { performers, blocked } = editor.on(smallBuild({ entities: { "Artist:bob": [] } }));
    expect([performers("Track:ann/new-song"), blocked]).toEqual([["ann"], ["ann", "ann/new-song"]]);
  });
});

it.each<[RuleInput["action"], string, string]>([
  [{ type: "block", entity: ref("Track:none") }, "NOT_FOUND", "entity"],
  [{ type: "link", parent: one, entity: ann }, "INVALID_INPUT", "entity"],
  [{ type: "pin", entity: fm }, "INVALID_INPUT", "entity"],
  [{ type: "pin", entity: one, position: 0 }, "INVALID_INPUT", "position"],
  [{ type: "merge", entity: ann, into: one }, "INVALID_INPUT", "into"],
  [{ type: "merge", entity: ann, into: ann }, "CONFLICT", "into"],
  [{ type: "split", entity: ann, alias: "Bob" }, "NOT_FOUND", "alias"],
  [{ type: "rename", entity: ann, name: " " }, "INVALID_INPUT", "name"],
  [{ type: "rename", entity: ann, name: "x".repeat(301) }, "INVALID_INPUT", "name"],
  [{ ...single, name: "ONE" }, "CONFLICT", "name"],
  [{ ...single, artists: [] }, "INVALID_INPUT", "artists"],
  [{ ...single, details: { artworkUrl: "javascript:alert(1)" } }, "INVALID_INPUT", "artworkUrl"],
  [{ type: "add", kind: "Artist", name: "Cy", genre: "Unheard" }, "INVALID_INPUT", "artists"],
])("refuses %j", (action, problem, field) => {
  expect(() => editing().add(action)).toThrow(expect.objectContaining({ problem, field: [field] }));
});

it("keeps the graph consistent under any sequence of rules and undos", () => {
  const artist = fc.constantFrom(ann, anne, bob, ref("Artist:cy"));
  const track = fc.constantFrom(one, solo, ref("Track:bob/duet"), ref("Track:t"));
  const action = fc.oneof(
    fc.record({ type: fc.constant("block"), entity: fc.oneof(artist, track) }),
    fc.record({ type: fc.constant("merge"), entity: artist, into: artist }),
    fc.record({ type: fc.constant("merge"), entity: track, into: track }),
    fc.record({ type: fc.constant("link"), parent: artist, entity: fc.oneof(artist, track) }),
    fc.record({ type: fc.constant("genre"), entity: artist, genre: fc.constantFrom("pop", "rock", "ska") }),
    fc.record({
      type: fc.constant("performers"),
      entity: track,
      artists: fc.array(artist, { maxLength: 2 }),
    }),
    fc.record({
      type: fc.constant("add"),
      kind: fc.constant("Artist"),
      name: fc.constant("Cy"),
      artists: fc.tuple(artist),
    }),
    fc.record({
      type: fc.constant("add"),
      kind: fc.constant("Track"),
      key: fc.constant("t"),
      name: fc.constant("T"),
      artists: fc.tuple(artist),
    }),
  ) as fc.Arbitrary<RuleInput["action"]>;
  const property = fc.property(
    fc.array(fc.oneof({ weight: 4, arbitrary: action }, { weight: 1, arbitrary: fc.nat() }), {
      maxLength: 25,
      size: "max",
    }),
    (steps) => {
      const editor = editing();
      for (const step of steps) {
        const before = editor.on().graph;
        try {
          if (typeof step !== "number") editor.add(step);
          else if (editor.rules.length > 0) editor.rules[step % editor.rules.length].undoneAt = iso(NOW);
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
        }
        const after = editor.on().graph;
        for (const [graph, other] of [
          [before, after],
          [after, before],
        ]) {
          const expected = [...Array(graph.count).keys()].filter((entity) => {
            const there = other.counterpart(graph, entity);
            return (
              graph.survivor(entity) === entity &&
              isBlocked(graph, entity) &&
              there !== undefined &&
              !isBlocked(other, there)
            );
          });
          expect(blockedOnlyIn(graph, other).sort((a, b) => a - b)).toEqual(expected);
        }
      }
      const { graph } = editor.on();
      const live = Array.from({ length: graph.count }, (_, entity) => entity).filter(
        (entity) => graph.survivor(entity) === entity,
      );
      const down = live.flatMap((parent) =>
        linksFrom(graph, parent, "children", { includeBlocked: true }).map((link) => JSON.stringify(link)),
      );
      const up = live.flatMap((child) =>
        linksFrom(graph, child, "parents", { includeBlocked: true }).map((link) => JSON.stringify(link)),
      );
      expect(down.sort()).toEqual(up.sort());
      for (const entity of live) {
        expect(isInsideBall(graph.vector(entity))).toBe(true);
        for (const performer of graph.performers(entity)) {
          expect(live).toContain(performer);
          if (isBlocked(graph, performer)) expect(isBlocked(graph, entity)).toBe(true);
        }
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 200 });
});

it("moves a pin back to an earlier place, and takes only a repeat that nothing has overridden as a retry", () => {
  const editor = editing();
  const pin = (position: number, seed?: "Artist:bob"): void =>
    void editor.add({ type: "pin", entity: ref("Track:ann/one"), position, seed: seed && ref(seed) });
  for (const position of [1, 3, 1]) pin(position);
  pin(2, "Artist:bob");
  pin(1);
  pin(1);
  const { graph, at } = editor.on();
  expect([editor.rules.length, steersOf(graph, "pin", [at("Artist:bob")])]).toMatchObject([
    5,
    [{ value: 1 }],
  ]);
});

it("throws for an index that is no entity", () => {
  const editor = editing();
  editor.add(single);
  const { graph } = editor.on();
  const reads = [
    "kind",
    "key",
    "name",
    "plays",
    "details",
    "vector",
    "performers",
    "tracksBy",
    "survivor",
  ] as const;
  for (const index of [-1, graph.count, 0.5, NaN]) {
    for (const read of reads) expect(() => graph[read](index), `${read}(${index})`).toThrow(RangeError);
    expect(() => linksFrom(graph, index, "children", {})).toThrow(RangeError);
    expect(() => isBlocked(graph, index)).toThrow(RangeError);
  }
});

it.each<RuleInput["action"]>([
  { type: "rename", entity: ann, name: "ann" },
  { type: "genre", entity: ann, genre: "Pop" },
  { type: "performers", entity: one, artists: [ann] },
  { type: "link", parent: fm, entity: one },
])("says that %j changes nothing", (action) => {
  expect(editing().add(action).effect).toMatchObject({
    changesNothing: true,
    notes: expect.arrayContaining(["As things stand, this changes nothing."]),
  });
});
