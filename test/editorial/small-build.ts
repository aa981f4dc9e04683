import { findEntity, type Entities, type EntityDetails } from "../../src/core/entities.js";
import { KINDS, parseRef, refText, type EntityRef, type RefText } from "../../src/core/kinds.js";
import { rowsFrom } from "../../src/core/rows.js";
import { RuleSet, type Ruling } from "../../src/editorial/rule-set.js";
import type { Rule } from "../../src/editorial/rule.js";
import { applyRules } from "../../src/editorial/apply-rules.js";
import { parseRequest, type RuleInput } from "../../src/editorial/request.js";
import { RuleBook, type Desk } from "../../src/editorial/rule-book.js";
import { isBlocked } from "../../src/graph/blocks.js";
import { Graph } from "../../src/graph/graph.js";
import { linkList, type Direction } from "../../src/graph/links.js";
import { seededRandom } from "../../src/math/random.js";
import type { Recommender } from "../../src/ranking/recommender.js";

export const NOW = Date.parse("2030-01-10T12:00:00Z");
export const DAY = 24 * 60 * 60 * 1000;
const RANK = 3;

export interface Sketch {
  /** Every entity, with its performers if it is a track. */
  entities: Partial<Record<RefText, RefText[]>>;
  links?: [RefText, RefText, number][];
  redirects?: [RefText, string][];
  details?: Partial<Record<RefText, EntityDetails>>;
  builtAt?: number;
}

export const ref = (text: RefText): EntityRef => parseRef(text)!;

export const SKETCH = {
  entities: {
    "Station:fm": [],
    "Genre:pop": [],
    "Genre:rock": [],
    "Artist:ann": [],
    "Artist:anne": [],
    "Artist:bob": [],
    "Track:ann/one": ["Artist:ann"],
    "Track:anne/two": ["Artist:anne"],
    "Track:bob/duet": ["Artist:bob", "Artist:ann"],
    "Track:bob/solo": ["Artist:bob"],
  },
  links: [
    ["Station:fm", "Track:ann/one", 0.9],
    ["Station:fm", "Track:bob/duet", 0.5],
    ["Station:fm", "Track:anne/two", 0.1],
    ["Station:fm", "Artist:anne", 3],
    ["Station:fm", "Artist:ann", 2],
    ["Genre:pop", "Artist:ann", 1],
    ["Genre:rock", "Artist:bob", 1],
    ["Artist:anne", "Track:bob/solo", 0.4],
    ["Artist:anne", "Artist:ann", 0.7],
  ],
  details: { "Artist:ann": { genres: ["pop", "folk"], aliases: ["Ann!"] } },
} satisfies Sketch;

/** A build written out in full. An entity is named after the last part of its key. */
export function smallBuild(sketch: Sketch = SKETCH): Pick<Desk, "build" | "correctedAt"> {
  const texts = (Object.keys(sketch.entities) as RefText[]).sort();
  const refs = KINDS.flatMap((kind) => texts.map(ref).filter((entity) => entity.kind === kind));
  const index = (text: RefText): number => refs.findIndex((entity) => refText(entity) === text);
  const entities: Entities = {
    kindOffsets: Uint32Array.from(
      { length: KINDS.length + 1 },
      (_, at) => refs.filter(({ kind }) => KINDS.indexOf(kind) < at).length,
    ),
    keys: refs.map(({ key }) => key),
    names: refs.map(({ key }) => key.split("/").at(-1)!),
    plays: new Float64Array(refs.length).fill(10),
    performers: rowsFrom(refs.map((entity) => sketch.entities[refText(entity)]!.map(index))),
    songs: Uint32Array.from(refs.keys()),
    details: refs.map((entity) => sketch.details?.[refText(entity)] ?? null),
  };
  const rows = refs.map((entity) =>
    (sketch.links ?? []).filter(([parent]) => parent === refText(entity)).sort((a, b) => b[2] - a[2]),
  );
  const random = seededRandom(1);
  const build = new Graph({
    entities,
    links: {
      ...rowsFrom(rows.map((row) => row.map(([, child]) => index(child)))),
      scores: Float64Array.from(rows.flat(), (link) => link[2]),
    },
    embedding: {
      rank: RANK,
      vectors: Float32Array.from({ length: refs.length * RANK }, () => random() - 0.5),
    },
    registry: new Map(sketch.redirects),
  });
  return { build, correctedAt: sketch.builtAt ?? NOW - DAY };
}

/** Ranks every entity of a kind in index order, whatever the seeds. */
const inIndexOrder: Recommender = {
  rank(graph, { kind, only }) {
    const all = Array.from({ length: graph.count }, (_, entity) => entity).filter(
      (entity) => graph.kind(entity) === kind,
    );
    return (only ?? all).map((entity) => ({ entity, score: graph.count - entity, fallback: false }));
  },
  explain: () => [],
};

/** Reads a graph by keys, as an editor would. */
export function reading({ graph, rules }: Ruling) {
  const at = (text: RefText): number => findEntity(graph.data.entities, ref(text)) ?? graph.find(ref(text))!;
  const keys = (entities: Iterable<number>): string[] => Array.from(entities, (entity) => graph.key(entity));
  const links = (direction: Direction) => (text: RefText) => {
    const { entities, scores } = linkList(graph, at(text), direction);
    return keys(entities).map((key, place) => [key, scores[place]]);
  };
  return {
    graph,
    rules,
    at,
    keys,
    blocked: keys([...Array(graph.count).keys()].filter((entity) => isBlocked(graph, entity))).sort(),
    children: links("children"),
    parents: links("parents"),
    performers: (text: RefText) => keys(graph.performers(at(text))),
  };
}

/** An editor's rules, kept in memory. */
export function editing(base = smallBuild(), rules: Rule[] = []) {
  const book = () => new RuleBook({ ...base, recommender: inIndexOrder, author: "ed", now: NOW }, rules);
  return {
    rules,
    book,
    add(action: RuleInput["action"], period: Pick<RuleInput, "startsAt" | "expiresAt"> = {}) {
      const {
        rules: [rule],
        isNew,
        effect,
      } = book().create(parseRequest({ action, reason: "test", ...period }));
      if (isNew) rules.push(rule);
      return { rule, effect };
    },
    on: ({ build, correctedAt } = base, now = NOW) =>
      reading(applyRules(build, new RuleSet(rules, now, correctedAt))),
  };
}
