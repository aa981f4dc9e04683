import { createHash } from "node:crypto";
import { cached } from "../../core/cached.js";
import type { Correction } from "../../core/counts.js";
import type { EntityDetails, Registry } from "../../core/entities.js";
import type { Kind } from "../../core/kinds.js";
import { cleanText, derivedKey, identityOf } from "../../text/names.js";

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

/** The drafts of one kind. */
export class Drafts {
  readonly byKey = new Map<string, Draft>();
  readonly spellings: Spelling[] = [];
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
    const free = this.byKey.has(key)
      ? `${key}~${createHash("sha256").update(distinction).digest("hex").slice(0, 6)}`
      : key;
    return cached(this.byKey, free, () => new Draft(this.kind, free, name, false));
  }

  /** The draft that goes by this name, made if there is none. `owner` is one with an id that bears the name. */
  named(name: string, owner?: Draft): Draft {
    const key = derivedKey(this.kind, name);
    const draft = cached(this.byIdentity, identityOf(name), () => owner ?? this.derive(key, name, key));
    draft.alsoKnownBy(key);
    return owner ?? draft;
  }

  isNamed(name: string): boolean {
    return this.byIdentity.has(identityOf(name));
  }

  spell(draft: Draft, written: string, shown = written, weight = 0): Spelling {
    const spelling = { draft, written, shown, weight };
    this.spellings.push(spelling);
    return spelling;
  }

  survivors(): Draft[] {
    return [...this.byKey.values()].filter((draft) => !draft.mergedInto);
  }

  /** The entity that a key stands for, even if the key is from an earlier build. */
  find(key: string): Draft | undefined {
    this.byFormerKey ??= new Map(
      [...this.byKey.values()].flatMap(
        (draft) => draft.formerKeys?.map((former) => [former, draft] as const) ?? [],
      ),
    );
    const lookUp = (each = key): Draft | undefined => this.byKey.get(each) ?? this.byFormerKey?.get(each);
    return (lookUp() ?? lookUp(this.stored.get(`${this.kind}:${key}`)))?.survivor;
  }

  /** Applies editors' merges and splits of this kind, in the order in which they were made. */
  correct(corrections: readonly Correction[], keyOf: (alias: string, from: Draft) => string): void {
    for (const correction of corrections) {
      if (!("entity" in correction) || correction.entity.kind !== this.kind) continue;
      const draft = this.find(correction.entity.key);
      if (!draft) continue;
      if (correction.type === "merge") this.merge(draft, this.find(correction.into.key));
      else this.split(draft, cleanText(correction.alias), keyOf);
    }
  }

  private merge(draft: Draft, into: Draft | undefined): void {
    if (!into || into === draft) return;
    draft.mergedInto = into;
    into.addDetails(draft.details);
    for (const key of [draft.key, ...(draft.formerKeys ?? [])]) into.alsoKnownBy(key);
  }

  private split(from: Draft, alias: string, keyOf: (alias: string, from: Draft) => string): void {
    const moved = this.spellings.filter(({ draft, written }) => written === alias && draft.survivor === from);
    if (moved.length === 0) return;
    const draft = this.derive(keyOf(alias, from), alias, alias);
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
