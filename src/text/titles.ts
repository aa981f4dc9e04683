/** No real title is longer. One that is stays as it is, since searching it for tags takes quadratic time. */
const MAX_TITLE_LENGTH = 500;

/** A tag that closes a title: in brackets, or after a dash. */
const LAST_TAG = /^(.+?)\s*(?:\(([^()]*)\)|\[([^[\]]*)\])$|^(.+)\s[-–—]\s([^()[\]]+)$/;

/** Tags that say nothing about the recording: a year, a remaster, a rating, a presenter's label. */
const SAME_RECORDING = new RegExp(
  `^(?:${[
    String.raw`'?\d\d|(?:19|20)\d\d`,
    String.raw`(?:\d{4} )?(?:- )?(?:digital(?:ly)? )?re-?master(?:ed|izado)?(?: in)?(?: \d{4})?(?: version)?`,
    String.raw`(?:explicit|clean|mono|stereo|album|lp|single)(?: version)?(?: explicit)?|bonus track`,
    String.raw`exclusiv[ea]!?|\S+ pick`,
  ].join("|")})$`,
  "i",
);
/** Two digits after such a word count a part, and are not a year. */
const COUNTED = /(?:^|\s)(?:part|pt|n[or]|op|vol(?:ume)?|chapter|episode|track|take|variation|psalm)\.?$/i;
const SHOUTED_TAG = /\s+(?:REMASTERED|EXCLUSIVE)$/;
const GUESTS = /^(?:feat\.?\s|ft\.?\s|featuring\s|[fw]\/)\s*(.+)$/i;
const UNBRACKETED_GUESTS = /^(.+?)\s(?:feat\.|ft\.|featuring)\s([^()[\]]+)$/i;

/** Tags of another recording of the same song. */
const OTHER_RECORDING =
  /\b(?:live|en ?vivo|(?:re)?mix|rmx|edit|version|acoustic|unplugged|demo|instrumental|take \d+|sessions?|extended|dub|cover|sped up|slowed)\b/i;
const UNBRACKETED_VERSION = /\s+(?:[Rr]emix|REMIX|EN VIVO)$|(?<=[a-z])\s+LIVE$/;

/** Most titles have nothing that the patterns above could match, and this tells so in one quick pass. */
const MAY_HAVE_TAG = /[-–—)\]]|\sf(?:eat|t\.)|(?:remastered|exclusive|remix|vivo|live)$/i;

export interface Title {
  /** Without the tags that leave the recording the same. */
  name: string;
  /** Without version tags either: what a live take, a remix and the original share. */
  song: string;
  /** The credit of a `(feat. …)` tag. */
  guests?: string;
}

/** Where a title is `numbered`, two digits in brackets are part of its name. Otherwise they are a year. */
export function parseTitle(written: string, numbered = false): Title {
  if (written.length > MAX_TITLE_LENGTH) return { name: written, song: written };
  if (!MAY_HAVE_TAG.test(written)) return { name: written, song: written };
  const title = written.replace(SHOUTED_TAG, "");
  const match = LAST_TAG.exec(title);
  if (match) {
    const head = match[1] ?? match[4];
    const tag = (match[2] ?? match[3] ?? match[5]).trim();
    const inner = parseTitle(head, numbered);
    const isNumber = /^\d\d$/.test(tag) && (numbered || match[5] !== undefined || COUNTED.test(head));
    if (!isNumber && tag.split(/; | \/ |, /).every((part) => SAME_RECORDING.test(part))) return inner;
    const guests = GUESTS.exec(tag)?.[1];
    if (guests) return { ...inner, guests };
    const name = inner.name + title.slice(head.length);
    return { ...inner, name, song: OTHER_RECORDING.test(tag) ? inner.song : name };
  }
  const credited = UNBRACKETED_GUESTS.exec(title);
  if (credited) return { ...parseTitle(credited[1], numbered), guests: credited[2] };
  return { name: title, song: title.replace(UNBRACKETED_VERSION, "") };
}
