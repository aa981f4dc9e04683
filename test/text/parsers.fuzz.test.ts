import fc from "fast-check";
import { expect, it } from "vitest";
import { Mention } from "../../src/ingest/identity/mention.js";
import { resolveIdentities } from "../../src/ingest/identity/resolve.js";
import { cleanText, formOf, titleIdentity } from "../../src/text/names.js";
import { parseTitle } from "../../src/text/titles.js";

const WORDS = "Ada|Ben Moss|The |Jr.|Mưa|B♭|坂本|!!!|44|Various|Live|1.2.23|Remix|98";
const SEPARATORS = ' | & |, |/|\\|; | x | feat. | with | - |(|)|[|]|"|@|.|+|~';
const PIECES = `${WORDS}|${SEPARATORS}`.split("|");
const text = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((parts) => parts.join("")),
  },
  { weight: 1, arbitrary: fc.string({ unit: "binary", maxLength: 12 }) },
);
const RUNS = { seed: 1, numRuns: 1000 };

function resolved(rows: string[][], stored = new Map()) {
  const mentions = rows.map(([artist, title]) => new Mention(["", "", artist, title], "log", 0));
  return { mentions, ...resolveIdentities({ mentions, stations: [] }, stored, []) };
}

it("leaves every title a name, which reads the same again", () => {
  const property = fc.property(text.map(cleanText), (title) => {
    const { name, song } = parseTitle(title);
    expect([name === "", song === ""]).toEqual([title === "", title === ""]);
    expect(titleIdentity(parseTitle(name).name)).toBe(titleIdentity(name));
  });
  fc.assert(property, RUNS);
});

it("gives a name one form in any Unicode form and padding", () => {
  const property = fc.property(text, (name) => {
    expect(formOf(cleanText(` ${name.normalize("NFD")}\t`))).toBe(formOf(cleanText(name)));
  });
  fc.assert(property, RUNS);
});

it("gives every credit named artists or a cause, and the same keys in the next build", () => {
  const property = fc.property(fc.array(fc.tuple(text, text), { maxLength: 8 }), (rows) => {
    const { mentions, registry, drafts } = resolved(rows);
    for (const { cause, artists } of mentions) expect(cause > 0 || artists!.length > 0).toBe(true);
    for (const { key, name } of drafts) expect([key, name]).toEqual([key.trim() || "?", name.trim() || "?"]);
    const keysOf = (some: Mention[]) =>
      some.map(({ track, artists }) => [track, ...(artists ?? [])].map((each) => each?.draft.key));
    expect(keysOf(resolved(rows, new Map(registry)).mentions)).toEqual(keysOf(mentions));
  });
  fc.assert(property, RUNS);
});

it.each(["A & ", "A, ", "A/", " (98)", " feat. A", "(", "a", "1.", " - Live", "the "])(
  "reads a cell that repeats %j, up to its limit and far past it",
  (piece) => {
    const cells = [450, 200_000].map((length) => `Z${piece.repeat(length / piece.length)}`);
    const { mentions } = resolved(
      cells.flatMap((cell) => [
        [cell, "Song"],
        ["Ada", cell],
      ]),
    );
    expect(mentions.filter(({ track, cause }) => !track && !cause)).toEqual([]);
  },
);
