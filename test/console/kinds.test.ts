import { expect, it } from "vitest";
import * as shown from "../../src/console/entities/kinds.js";
import { KINDS, LINK_KINDS } from "../../src/core/kinds.js";

it("the console has the server's kinds of entity", () => {
  expect(Object.values(shown.KIND_NAMES).sort()).toEqual(KINDS.toSorted());
});

it("the console has the server's kinds of link, with the same ends", () => {
  const links = Object.entries(shown.LINK_KINDS).map(([name, { parent, child, counted }]) => [
    name,
    { parent: shown.KIND_NAMES[parent], child: shown.KIND_NAMES[child], counted },
  ]);
  expect(Object.fromEntries(links)).toEqual(LINK_KINDS);
});
