import { expect, it } from "vitest";
import type { Contribution } from "../../src/ranking/recommender.js";
import { reasonText } from "../../src/playlist/reason.js";
import { addLink } from "../graph/amend.js";
import { makeGraph } from "../graph/make-graph.js";

const { graph, index, amended } = makeGraph([
  { kind: "Genre", key: "Rock" },
  { kind: "Station", key: "FM", links: { Hit: 1 } },
  { kind: "Artist", key: "Ann" },
  { kind: "Artist", key: "Bob" },
  { kind: "Track", key: "Hit", by: ["Ann"] },
  { kind: "Track", key: "B-side", by: ["Ann"] },
  { kind: "Track", key: "Item", by: ["Bob"] },
]);
const item = { entity: index("Item"), score: 1, fallback: false };

function part(seed: string, basis: Contribution["basis"], amount = 1, via?: string): Contribution {
  return { seed: index(seed), basis, amount, via: via === undefined ? undefined : index(via) };
}

it.each([
  ["In the genre Rock.", [part("Rock", "evidence")]],
  ["Plays on FM.", [part("FM", "evidence")]],
  ["Plays on FM, as does “Hit”.", [part("Hit", "path", 1, "FM")]],
  ["Plays on FM, as does an artist of “B-side”.", [part("B-side", "path", 1, "FM")]],
  ["Close to Ann in the embedding.", [part("Ann", "closeness")]],
  ["Directly linked: in rotation on FM.", [part("FM", "closeness"), part("FM", "link", 0.5)]],
  [
    "Played along with Ann, with support from 1 other seed.",
    [part("Ann", "evidence"), part("Hit", "evidence", 0.5), part("B-side", "closeness", 0.001)],
  ],
])("says: %s", (sentence, contributions) => expect(reasonText(graph, item, contributions)).toBe(sentence));

it("does not claim plays for a link that an editor added", () => {
  const linked = amended((editor) => addLink(editor, index("FM"), item.entity));
  expect(reasonText(linked, item, [part("FM", "link")])).toBe("Linked to FM by an editor.");
  expect(reasonText(linked, item, [part("Ann", "path", 1, "FM")])).toContain("an editor linked it");
});
