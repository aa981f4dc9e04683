/** Draws random steps, and keeps to those whose outcome the docs state. */
import {
  CREDITS,
  ECHOES,
  FORMAT_OF,
  GENRES_OF,
  kindOf,
  LIVE_ECHO,
  MOTH,
  OTHER_MOTH,
  type Kind,
  type Thing,
} from "./catalogue.js";
import {
  inForce,
  knowsOtherMoth,
  otherOf,
  standingMerges,
  thingsOf,
  type History,
  type Rule,
  type Step,
} from "./history.js";
import { linkKindOf, unique, type World } from "./world.js";

export type Random = () => number;

/** Mulberry32. */
export function seeded(seed: number): Random {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let bits = Math.imul(seed ^ (seed >>> 15), seed | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

export const pick = <Item>(random: Random, items: readonly Item[]): Item =>
  items[Math.floor(random() * items.length)]!;

const NEW_GENRES: Thing[] = ["Genre:Drone", "Genre:Skiffle"];
/** Never merged away or credited to others, since an artist with no tracks and no catalogue row would leave the build. */
const LAST_TRACKS: Thing[] = ["Track:Umlaut", "Track:Pasture"];
const WEIGHTS = {
  block: 3,
  "block-pair": 2,
  link: 3,
  pin: 6,
  promote: 3,
  merge: 6,
  split: 3,
  rename: 3,
  genre: 3,
  performers: 2,
  add: 5,
  undo: 7,
  repeat: 3,
  rebuild: 6,
  rollback: 6,
} satisfies Record<Step["type"], number>;
export const STEP_TYPES = Object.keys(WEIGHTS) as Step["type"][];
const LOTS = STEP_TYPES.flatMap((type) => Array.from({ length: WEIGHTS[type] }, () => type));

/** A word that no other step uses. */
const wordOf = (step: number): string =>
  `Z${Array.from(String(step), (digit) => ["ba", "ce", "di", "fo", "gu", "ha", "je", "ki", "lo", "mu"][+digit]).join("")}n`;

function draw(random: Random, step: number, world: World, { rules, builds }: History): Step | undefined {
  const any = <Item>(items: readonly Item[]): Item => pick(random, items);
  const maybe = <Value>(chance: number, value: Value): Value | undefined =>
    random() < chance ? value : undefined;
  // Faults lie where rules meet, so most steps name something that a recent rule named.
  const thing = (...kinds: Kind[]): Thing => {
    const all = world.things(any(kinds));
    const recent = rules.slice(-8).flatMap(thingsOf);
    const warm = recent.filter((one) => all.includes(one));
    return any(warm.length > 0 && random() < 0.6 ? warm : all);
  };
  const seed = (): Thing => thing("Artist", "Artist", "Artist", "Station", "Genre", "Track", "Format");
  const artists = (): Thing[] =>
    unique([thing("Artist"), maybe(0.4, thing("Artist"))].map((one) => world.head(one)));
  const base = { step, retried: maybe(0.2, true as const) };
  const scheduled = maybe(0.08, true as const);

  const type = any(LOTS);
  switch (type) {
    case "block":
      return {
        ...base,
        type,
        scheduled,
        subject: thing("Artist", "Artist", "Track", "Track", "Station", "Genre"),
      };
    case "block-pair":
      return { ...base, type, scheduled, subject: thing("Artist", "Track"), other: seed() };
    case "link": {
      const earlier = maybe(0.3, inForce(rules, "link").at(-1));
      const subject = earlier?.subject ?? thing("Artist", "Artist", "Track", "Track", "Station");
      const other = earlier?.other ?? thing("Artist", "Station", "Genre", "Format");
      return { ...base, type, subject, other, value: any([0, 0.25, 0.5, 1]) };
    }
    case "pin":
    case "promote": {
      const earlier = maybe(0.6, inForce(rules, type).at(-1));
      const subject = earlier ? thing(kindOf(earlier.subject)) : thing("Artist", "Track");
      const value = any(type === "pin" ? [1, 2, 2, 3] : [1.5, 2, 5]);
      return { ...base, type, scheduled, subject, other: earlier?.other ?? maybe(0.7, seed()), value };
    }
    case "merge": {
      if (random() < 0.15) return { ...base, type, subject: "Artist:Rivet", other: "Artist:Piston" };
      const subject = thing("Artist", "Artist", "Artist", "Track", "Genre", "Station");
      return { ...base, type, subject, other: thing(kindOf(subject)) };
    }
    case "split": {
      const other = any([OTHER_MOTH, ...standingMerges(rules).flatMap(({ subject }) => [subject, subject])]);
      return { ...base, type, subject: other, other };
    }
    case "rename": {
      const subject = thing("Artist", "Artist", "Track", "Genre", "Station", "Format");
      return { ...base, type, scheduled, subject, value: wordOf(step) };
    }
    case "genre":
      return {
        ...base,
        type,
        subject: thing("Artist"),
        other: maybe(0.3, any(NEW_GENRES)) ?? thing("Genre"),
      };
    case "performers":
      return { ...base, type, subject: thing("Track"), artists: artists() };
    case "add": {
      const rest = { ...base, type, artists: artists(), station: maybe(0.4, thing("Station")) };
      if (random() < 0.15) return { ...rest, subject: LIVE_ECHO, artists: ["Artist:Piston"] };
      if (random() < 0.5) return { ...rest, subject: `Track:${wordOf(step)}` };
      return { ...rest, subject: `Artist:${wordOf(step)}`, other: maybe(0.5, thing("Genre")) };
    }
    case "undo":
    case "repeat": {
      const rule = any(type === "undo" ? rules : rules.filter((one) => isOverridden(one, rules)));
      return rule && { step, type, rule: rule.step };
    }
    case "rebuild":
      return {
        step,
        type,
        withAdded: unique(inForce(rules, "add").map(({ subject }) => maybe(0.3, subject))),
        respelled: maybe(0.6, any(inForce(rules, "rename"))?.subject),
        without: maybe(0.3, any(standingMerges(rules))?.other),
      };
    case "rollback":
      return { step, type, build: any(builds).step };
  }
}

export function nextStep(random: Random, step: number, world: World, history: History): Step {
  for (;;) {
    const drawn = draw(random, step, world, history);
    if (drawn && isPlayable(drawn, world, history)) return drawn;
  }
}

const isVersion = (thing: Thing): boolean => [...ECHOES, LIVE_ECHO].includes(thing);
const isMerged = (thing: Thing, rules: Rule[]): boolean =>
  rules.some((rule) => rule.type === "merge" && thingsOf(rule).includes(thing));

/** Whether a newer rule says something else about the same thing. */
function isOverridden(rule: Rule, rules: Rule[]): boolean {
  const valueOf = (one: Rule): string => JSON.stringify([thingsOf(one), "value" in one && one.value]);
  if (!["rename", "genre", "performers", "pin", "promote", "link"].includes(rule.type)) return false;
  const newest = inForce(rules, rule.type).findLast(
    (one) => one.subject === rule.subject && (rule.type === "genre" || otherOf(one) === otherOf(rule)),
  );
  return newest !== undefined && valueOf(newest) !== valueOf(rule);
}

function canUndo(rule: Rule, { rules, builds }: History): boolean {
  if (rule.status === "UNDONE") return false;
  // The docs do not say what becomes of a merge whose end is withdrawn, or of two merges of one duplicate.
  if (rule.type === "add") {
    const isBuiltArtist =
      kindOf(rule.subject) === "Artist" && builds.some(({ heads }) => heads.has(rule.subject));
    return !isBuiltArtist && !isMerged(rule.subject, inForce(rules, "merge"));
  }
  const laterMerges = inForce(rules, "merge").filter(({ step }) => step > rule.step);
  return rule.type !== "split" || !isMerged(rule.other, laterMerges);
}

function canRebuild({ withAdded, respelled, without }: Step & { type: "rebuild" }, world: World): boolean {
  const { rules } = world;
  const isPlain = (artist: Thing): boolean => GENRES_OF.has(artist) && artist !== MOTH;
  if (!withAdded.every((thing) => inForce(rules, "add").some(({ subject }) => subject === thing)))
    return false;
  if (respelled) {
    const isRenamed = inForce(rules, "rename").some(({ subject }) => subject === respelled);
    if (!isPlain(respelled) || !isRenamed || isMerged(respelled, rules)) return false;
  }
  if (!without) return true;
  const merges = standingMerges(rules);
  const tracks = [...CREDITS].filter(([, artists]) => artists.includes(without));
  return (
    isPlain(without) &&
    merges.some(({ subject, other }) => other === without && isPlain(subject)) &&
    !merges.some(({ subject }) => subject === without) &&
    !tracks.some(([track]) => isMerged(track, rules))
  );
}

/** Whether the step makes sense here. A sequence with steps left out is replayed by skipping those that do not. */
export function isPlayable(step: Step, world: World, history: History): boolean {
  const { rules, builds, active } = history;
  if (step.type === "rebuild") return canRebuild(step, world);
  if (step.type === "rollback") {
    // Not modelled: a part that was split off and is credited lives on, past a rollback, as a provisional artist.
    const isPartCredited = rules.some(
      (rule) => rule.status === "ACTIVE" && "artists" in rule && thingsOf(rule).includes(OTHER_MOTH),
    );
    const build = builds.find((one) => one.step === step.build);
    return build !== undefined && build !== active && (knowsOtherMoth(build) || !isPartCredited);
  }
  if (step.type === "undo" || step.type === "repeat") {
    const rule = rules.find((one) => one.step === step.rule);
    if (!rule || step.type === "undo") return rule !== undefined && canUndo(rule, history);
    const isIntact = thingsOf(rule).every((thing) => world.head(thing) === thing);
    return rule.status === "ACTIVE" && isIntact && isOverridden(rule, rules);
  }

  const isNew = (thing: Thing): boolean =>
    (step.type === "add" && thing === step.subject) || (step.type === "genre" && NEW_GENRES.includes(thing));
  if (!thingsOf(step).every((thing) => world.head(thing) || isNew(thing))) return false;
  const [subject, other] = [world.head(step.subject)!, world.head(otherOf(step))!];
  switch (step.type) {
    case "block":
      return true;
    case "block-pair":
    case "pin":
    case "promote":
      return subject !== other;
    case "link":
      return linkKindOf(other, subject) !== undefined;
    case "merge":
      return (
        subject !== other &&
        FORMAT_OF.get(subject) === FORMAT_OF.get(other) &&
        !NEW_GENRES.includes(other) &&
        !LAST_TRACKS.includes(subject) &&
        ![subject, other].some((thing) => thing === OTHER_MOTH || isVersion(thing))
      );
    case "split":
      if (subject === step.other || kindOf(subject) !== "Artist") return false;

      return step.other === OTHER_MOTH
        ? !inForce(rules, "split").some((split) => split.other === OTHER_MOTH)
        : standingMerges(rules).some((merge) => merge.subject === step.other);
    case "rename":
      return !isVersion(subject);
    case "performers":
      return !isVersion(subject) && !LAST_TRACKS.includes(subject);
    case "genre":
      return true;
    case "add":
      return !rules.some((rule) => rule.subject === step.subject) && !NEW_GENRES.includes(other);
  }
}
