import { cached } from "../../core/cached.js";
import type { Correction } from "../../core/counts.js";
import type { EntityDetails, Registry } from "../../core/entities.js";
import type { Kind } from "../../core/kinds.js";
import { cleanText, derivedKey, distinguished, identityOf } from "../../text/names.js";
import { splitNote } from "./registry.js";

/** An entity while ingest is still deciding on it. */
export class Draft {
  /** Other keys that stand for it: those of its other spellings, and of entities merged into it. */
  formerKeys: string[] | undefined;
  mergedInto: Draft | undefined;
  splitFrom: Draft | undefined;
  /** Listed in a catalogue, or played inside the window. Only these become entities. */
  inBuild = false;
  /** Its place among the entities. Drafts that are not in the build are numbered after them. */
  index = -1;
  details: EntityDetails | null = null;
  /** A track's artists, the lead first. */
  performers: Draft[] | undefined;
  /** Its performers come from an id's row or from an editor, not from a vote of its plays. */
  performersSettled = false;
  /** What the versions of one song by one artist share. */
  song = "";

  constructor(
    readonly kind: Kind,
    readonly key: string,
    public name: string,
    readonly hasId: boolean,
  ) {}

  get survivor(): Draft {
    return this.mergedInto?.survivor ?? this;
  }

  alsoKnownBy(key: string): void {
    if (key !== this.key && !this.formerKeys?.includes(key)) (this.formerKeys ??= []).push(key);
  }

  /** What is already known wins, so catalogues, which are read first, win over logs. */
  addDetails(details: EntityDetails | null): void {
    if (details) this.details = this.details ? { ...details, ...this.details } : details;
  }
}

/** One way in which the data writes an entity. The heaviest becomes its name. */
export interface Spelling {
  draft: Draft;
  /** Empty where the data has only an id. */
  written: string;
  shown: string;
  weight: number;
  /** For a track without an id, the artists that this spelling credits. */
  credited?: Draft[];
}

type Rename = Extract<Correction, { type: "rename" }>;

/** How names lead to drafts of one kind. A track's title does so only beside its lead artist. */
interface Naming {
  keyOf: (alias: string, from: Draft) => string;
  namesake: (rename: Rename, own: Draft | undefined) => Draft | undefined;
}

/** The drafts of one kind. */
export class Drafts {
  readonly byKey = new Map<string, Draft>();
  readonly spellings: Spelling[] = [];
  /** Set for artists, whose names are one only on evidence. */
  namesakes: { derivedKey(name: string): string; keyOf(name: string): string } | undefined;
  private readonly byIdentity = new Map<string, Draft>();
  private byFormerKey: Map<string, Draft> | undefined;

  constructor(
    readonly kind: Kind,
    readonly stored: Registry,
  ) {}

  /** Ids are added before any derived key, so that they never have to give way. */
  withId(id: string): Draft {
    return cached(this.byKey, id, () => new Draft(this.kind, id, id, true));
  }

  /** If the key is taken, a digest of `distinction` is added to it. */
  derive(key: string, name: string, distinction: string): Draft {
    const free = this.byKey.has(key) ? distinguished(key, distinction) : key;
    return cached(this.byKey, free, () => new Draft(this.kind, free, name, false));
  }

  /** The draft that goes by this name, made if there is none. `owner` is one with an id that bears the name. */
  named(name: string, owner?: Draft): Draft {
    const key = this.namesakes?.derivedKey(name) ?? derivedKey(this.kind, name);
    const own = this.namesakes?.keyOf(name) ?? key;
    const draft = cached(this.byIdentity, this.identify(name), () => owner ?? this.derive(own, name, own));
    draft.alsoKnownBy(own);
    if (!own.startsWith(`${key}~`)) draft.alsoKnownBy(key);
    return owner ?? draft;
  }

  /** The draft that goes by this name, if there is one. */
  findNamed(name: string): Draft | undefined {
    return this.byIdentity.get(this.identify(name));
  }

  spell(draft: Draft, written: string, shown = written, weight = 0, credited?: Draft[]): Spelling {
    const spelling = { draft, written, shown, weight, credited };
    this.spellings.push(spelling);
    return spelling;
  }

  survivors(): Draft[] {
    return [...this.byKey.values()].filter((draft) => !draft.mergedInto);
  }

  /** The entity that a key stands for, even if the key is from an earlier build. */
  find(key: string): Draft | undefined {
    return this.inLogs(key) ?? this.inLogs(this.stored.get(`${this.kind}:${key}`) ?? key);
  }

  /** Applies editors' merges and splits of this kind in the order in which they were made, and then their renames. */
  correct(corrections: readonly Correction[], naming: Naming = this.namingByName()): void {
    const own = corrections
      .filter((each) => "entity" in each)
      .filter(({ entity }) => entity.kind === this.kind);
    for (const correction of own) {
      const draft = this.find(correction.entity.key);
      if (draft && correction.type === "split") this.split(draft, cleanText(correction.alias), naming);
      if (draft && correction.type === "merge") {
        const { into, intoName } = correction;
        this.merge(
          draft,
          this.find(into.key) ?? (intoName ? this.standIn(into.key, intoName, draft) : draft),
        );
      }
    }
    for (const correction of own) if (correction.type === "rename") this.rename(correction, naming);
  }

  private identify(name: string): string {
    return this.namesakes?.keyOf(name) ?? identityOf(name);
  }

  private namingByName(): Naming {
    const keyOf = (name: string): string => derivedKey(this.kind, name);
    return {
      keyOf,
      namesake: ({ name }) => this.findNamed(name) ?? this.inLogs(keyOf(name)),
    };
  }

  private inLogs(key: string): Draft | undefined {
    this.byFormerKey ??= new Map(
      [...this.byKey.values()]
        .reverse()
        .flatMap((draft) => draft.formerKeys?.map((former) => [former, draft] as const) ?? []),
    );
    return (this.byKey.get(key) ?? this.byFormerKey.get(key))?.survivor;
  }

  /** A draft that keeps an entity's key in use, when the logs have it only as `other`. */
  private standIn(key: string, name: string, { performers, performersSettled, song }: Draft): Draft {
    return Object.assign(this.derive(key, name, key), { performers, performersSettled, song });
  }

  private rename(correction: Rename, naming: Naming): void {
    const { key } = correction.entity;
    const own = this.inLogs(key);
    const namesake = naming.namesake(correction, own)?.survivor;
    if (!namesake || namesake === own) return;
    if (own && !correction.isUnique && this.stored.get(`${this.kind}:${namesake.key}`) !== own.key) return;
    // Every station has an id, which in most logs is just its name.
    if (!namesake.hasId || this.kind === "Station")
      this.merge(namesake, own ?? this.standIn(key, namesake.name, namesake));
    else if (!own?.hasId) this.merge(own ?? this.standIn(key, namesake.name, namesake), namesake);
  }

  private merge(draft: Draft, into: Draft): void {
    if (into === draft) return;
    draft.mergedInto = into;
    into.addDetails(draft.details);
    for (const key of [draft.key, ...(draft.formerKeys ?? [])]) into.alsoKnownBy(key);
  }

  private split(from: Draft, alias: string, { keyOf }: Naming): void {
    const moved = this.spellings.filter(({ draft, written }) => written === alias && draft.survivor === from);
    const key = keyOf(alias, from);
    if (moved.length === 0) {
      // The spelling is apart already. An earlier build may have split it off under a key of its own.
      const issued = distinguished(key, alias);
      const apart = this.findNamed(alias) ?? this.byKey.get(key);
      if (this.stored.has(splitNote(this.kind, issued))) apart?.survivor.alsoKnownBy(issued);
      return;
    }
    const draft = this.derive(key, alias, alias);
    Object.assign(draft, { splitFrom: from, performers: from.performers, song: from.song });
    for (const spelling of moved) Object.assign(spelling, { draft, shown: alias });
  }

  /**
   * Gives each draft its heaviest spelling as its name and the others as aliases, and returns those that had
   * several. Spellings of a draft that an editor merged away are only ever aliases.
   */
  chooseNames(): Draft[] {
    const contested = new Map<Draft, Spelling[]>();
    for (const { draft, written, shown } of this.spellings) {
      const { survivor } = draft;
      if (written && (written !== survivor.name || shown !== written)) contested.set(survivor, []);
    }
    for (const spelling of this.spellings) {
      if (spelling.written) contested.get(spelling.draft.survivor)?.push(spelling);
    }
    const merged: Draft[] = [];
    for (const [draft, spellings] of contested) {
      const weights = new Map<string, number>();
      for (const { shown, weight } of spellings.filter((spelling) => spelling.draft === draft)) {
        weights.set(shown, (weights.get(shown) ?? 0) + weight);
      }
      const [heaviest] = [...weights].sort(([a, first], [b, second]) => second - first || (a < b ? 1 : -1));
      draft.name = heaviest?.[0] ?? draft.name;
      const written = new Set(spellings.map((spelling) => spelling.written));
      const aliases = [...written].filter((alias) => alias !== draft.name).sort();
      if (aliases.length > 0) draft.details = { ...draft.details, aliases };
      if (written.size > 1) merged.push(draft);
    }
    return merged;
  }
}
