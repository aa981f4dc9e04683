import { basename, dirname, resolve, sep } from "node:path";
import { cached } from "../core/cached.js";
import type { InputFile } from "./input-files.js";

/** The files in which Spotify, Apple and ListenBrainz put one person's history, in folders that they name themselves. */
export const EXPORT_PART = /^(?:streaming_?history|endsong|apple music play activity|\d\d?\.jsonl)/i;
const EXPORT_FOLDER = /^(?:spotify .*|my_?(?:spotify_)?data|listens|\d{4})$/i;

const MONTH =
  "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
/** What tells the files of one log apart: a date, a page number, or the `(1)` or the time of a second download. */
const PART = new RegExp(
  String.raw`(?:^|[-_ .]+)(?:(?:(?:${MONTH})[-_ ]?|\d\d?[-_.]\d\d?[-_.])?20[0-3]\d(?:[-_.]?(?:[01]\d(?:[-_.]?[0-3]\d)?|${MONTH}))?` +
    String.raw`|(?:page|part|week|day|q)[-_ ]?\d+|\(\d+\)|(?<=(?:scrobbles|recenttracks)-.+)1\d{9})(?=$|[-_ .])`,
  "gi",
);
const BARE_MONTH = new RegExp(`^(?:${MONTH})$`, "i");
/** These may be people, unless they stand among other months. */
const MONTH_OR_NAME = /^(?:jan|april|may|june?|august)$/i;
/** Words that say what a file or folder holds, and not whose it is. */
const CONTENTS = new RegExp(
  String.raw`(?<![\p{L}\p{N}])(?:(?:my|spotify|apple|media|services|music|last[._]?fm|listenbrainz|extended|streaming|listening|account|recent|tracks|` +
    String.raw`history|activity|scrobbles|listens|spins|play(?:s|lists?)?|pages|logs?|exports?|data)[-_ ]*)+(?![\p{L}\p{N}])`,
  "giu",
);

const stemOf = (path: string): string => basename(path).replace(/\.\w+(?:\.gz)?$/i, "");
const without = (pattern: RegExp, text: string): string =>
  text.replace(pattern, "").replace(/^[-_ .]+|[-_ .]+$/g, "");

/** The folders above a file that could be named after someone, outermost first. */
export function foldersOf(path: string): string[] {
  return dirname(resolve(path))
    .split(sep)
    .flatMap((folder) => {
      const name = without(CONTENTS, folder);
      // `Spotify Account Data (1)` and `Spotify Account Data 2` are further exports, which may be anyone's.
      if (name !== without(/^/, folder) && /^\(?\d\d?\)?$/.test(name)) return folder;
      if (without(PART, name) === "" || /^[01]\d$/.test(name)) return [];
      return /^spotify /i.test(folder) ? name : folder;
    });
}

/**
 * Names the listener or station of each file after its path: the file's name without its date or page number, or the
 * folder's where that says nothing. With `byFolder`, namesakes in two folders are two people, as `uk/ana` and `us/ana`.
 */
export function ownersByPath(paths: string[], byFolder: boolean): string[] {
  // Among `user_1` to `user_3000`, the number in `user_2024` is not a year.
  const seriesOf = (path: string): string => resolve(path).replace(/\d+(?=[^/\\]*$)/g, "#");
  const numbered = new Set(paths.filter((path) => stemOf(path).search(PART) < 0).map(seriesOf));
  const hasMonths = paths.map(stemOf).some((stem) => BARE_MONTH.test(stem) && !MONTH_OR_NAME.test(stem));
  const names = paths.map((path) => {
    if (EXPORT_PART.test(basename(path)) || (hasMonths && BARE_MONTH.test(stemOf(path)))) return "";
    return numbered.has(seriesOf(path)) ? stemOf(path) : without(PART, stemOf(path));
  });
  const isVague = (name: string): boolean => without(CONTENTS, name) === "";
  const vagueFolders = new Set(
    paths.filter((_, at) => isVague(names[at])).map((path) => foldersOf(path).join("/")),
  );
  const usesFolders = vagueFolders.size > 1 || names.includes("");
  const trails = paths.map((path, at) => {
    const folders = foldersOf(path);
    return (usesFolders && isVague(names[at])) || folders.at(-1) === names[at]
      ? folders
      : [...folders, names[at]];
  });
  const sharers = new Map<string, Set<string>>();
  const endings = (trail: string[]): string[] => trail.map((_, at) => trail.slice(-1 - at).join("/"));
  for (const trail of trails)
    for (const ending of endings(trail)) cached(sharers, ending, () => new Set()).add(trail.join("/"));
  return trails.map(
    (trail) =>
      endings(trail).find((ending) => !byFolder || sharers.get(ending)?.size === 1) ??
      (trail.join("/") || "listener"),
  );
}

/**
 * Gives an owner to the files of one station or person: the name inside them, else the one inside the other files of
 * their export, else one made from their path. A label replaces it, unless the label stands before several people.
 */
export function nameOwners(files: InputFile[], column: string): void {
  const single = files.filter(({ matched, nameInside }) => nameInside ?? !(column in matched));
  const patterns = new Map<string, InputFile[]>();
  for (const file of single) cached(patterns, file.label ? file.pattern : "", () => []).push(file);
  for (const group of patterns.values()) {
    const owners = ownersOf(group, column);
    const isCrowd = column === "user" && new Set(owners).size > 1;
    group.forEach((file, at) => {
      file.owner = file.label && isCrowd ? `${file.label}:${owners[at]}` : (file.label ?? owners[at]);
    });
  }
}

function ownersOf(files: InputFile[], column: string): string[] {
  const paths = files.map(({ path }) => path);
  // A station keeps its name from folder to folder, unless the very same file name is in two of them.
  const byPath = ownersByPath(paths, column === "user" || new Set(paths.map(stemOf)).size < paths.length);
  const inside = new Map<string, Set<string>>();
  files.forEach(({ nameInside }, at) => {
    if (nameInside) cached(inside, byPath[at], () => new Set()).add(nameInside);
  });
  return files.map((file, at) => {
    const [name, rival] = inside.get(byPath[at]) ?? [];
    return file.nameInside ?? (name && !rival ? name : byPath[at]);
  });
}

/**
 * Clients hold keys that were made from the bare name of a file, or of the folder above an export. Where such a key
 * stood for exactly the files that one listener has now, it is paired with that listener's key.
 */
export function formerListenerKeys(files: InputFile[]): [former: string, key: string][] {
  const formerOf = (path: string): string =>
    EXPORT_PART.test(basename(path))
      ? dirname(resolve(path))
          .split(sep)
          .findLast((folder) => !EXPORT_FOLDER.test(folder)) || "listener"
      : stemOf(path);
  const [owners, formers] = [new Map<string, Set<string>>(), new Map<string, Set<string>>()];
  for (const { path, owner = "" } of files.filter(({ matched }) => !("user" in matched))) {
    cached(owners, formerOf(path), () => new Set()).add(owner);
    cached(formers, owner, () => new Set()).add(formerOf(path));
  }
  return [...owners].flatMap(([former, [key, rival]]): [string, string][] =>
    !rival && former !== key && formers.get(key)?.size === 1 ? [[former, key]] : [],
  );
}
