import { identityOf } from "../../text/names.js";
import { parseTitle } from "../../text/titles.js";
import type { Mention } from "./mention.js";

/** The identities of titles and albums that any two artists may share. */
const COMMONPLACE =
  /^(?:|intro|outro|interlude|skit|untitled|unknown(?:album)?|live|demos?|singles?|ep|(?:very)?bestof|(?:greatest)?hits|collection|anthology|essential|gold|(?:track|vol(?:ume)?)?)\d{0,2}$/;

export function isCommonplace(identity: string): boolean {
  return COMMONPLACE.test(identity);
}

/** What can show that two credits name one artist: songs, albums (after a slash) and ISRCs. */
export function worksOf(mentions: readonly Mention[]): Set<string> {
  const works = songsOf(mentions);
  for (const { details } of mentions) {
    const album = identityOf(details?.album ?? "");
    if (!isCommonplace(album)) works.add(`/${album}`);
    if (details?.isrc) works.add(`#${details.isrc}`);
  }
  return works;
}

export function songsOf(mentions: readonly Mention[]): Set<string> {
  const songs = mentions.map(({ title }) => identityOf(parseTitle(title).song));
  return new Set(songs.filter((song) => !isCommonplace(song)));
}
