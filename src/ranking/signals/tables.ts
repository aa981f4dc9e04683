import type { BuildEvidence } from "../../core/build.js";
import { kindOf, kindRange, type Entities } from "../../core/entities.js";
import type { LinkSet } from "../../core/links.js";
import type { EvidenceTables, RankedKind, VoteRows } from "../../core/ranker-model.js";
import { rowOf, transpose, type Rows } from "../../core/rows.js";
import { foldName } from "../../text/names.js";
import { airplay, isLogged, ROSTER_LENGTH } from "./airplay.js";
import { coListening } from "./co-listening.js";
import { castRow, eachVote, rowLength, voteRows } from "./vote-rows.js";

/** What the ranker learns from. */
export type RankerData = Pick<BuildEvidence, "entities" | "listeners" | "linkSet">;

const OWN_TRACKS = 64;
const RELATED_ARTISTS = 16;

/** What a guest appearance counts for, beside a track that the artist leads. */
const GUEST_SHARE = 0.15;
const GENRES_PER_ARTIST = 4;
/** Within a genre or an artist's catalogue, a vote is the audience to this power. */
const FAME = 0.6;

function addHits(audience: Float32Array, { performers }: Entities, { fits, candidates }: LinkSet): void {
  for (const [station, fit] of fits) {
    if (!isLogged(fit)) continue;
    for (let at = candidates.offsets[station]; at < candidates.offsets[station + 1]; at++) {
      const track = candidates.items[at];
      audience[track] += candidates.hits[at];
      for (let credit = performers.offsets[track]; credit < performers.offsets[track + 1]; credit++) {
        audience[performers.items[credit]] += candidates.hits[at];
      }
    }
  }
}

/** An artist votes for its primary genre, and half as much for others that the catalogue lists for it. */
function genreVotes(entities: Entities, catalogue: Rows): VoteRows {
  const entityCount = entities.keys.length;
  const { start, end } = kindRange(entities, "Genre");
  const byName = new Map(entities.names.slice(start, end).map((name, at) => [foldName(name), start + at]));
  const listedIn = transpose(catalogue, entityCount);
  return voteRows({
    rowCount: kindRange(entities, "Artist").end,
    entityCount,
    limit: (entity) => (kindOf(entities, entity) === "Artist" ? GENRES_PER_ARTIST : 0),
    count: (artist, tally) => {
      const listed =
        entities.details[artist]?.genres?.flatMap((name) => byName.get(foldName(name)) ?? []) ?? [];
      for (const genre of [...rowOf(listedIn, artist), ...listed]) tally.add(genre, 1);
      return 1;
    },
  });
}

/** `wanted` limits the seeds that get co-listening rows, which are the slow part. */
export function evidenceTables(
  { entities, listeners, linkSet }: RankerData,
  wanted?: ReadonlySet<number>,
): EvidenceTables {
  const entityCount = entities.keys.length;
  const shape = { rowCount: kindRange(entities, "Track").start, entityCount };
  const { catalogue } = linkSet;
  const { votes: coListened, listenerCounts: audience } = coListening(entities, listeners, wanted);
  addHits(audience, entities, linkSet);
  const fame = (entity: number): number => (audience[entity] + 1) ** FAME;
  const aired = airplay(entities, linkSet);

  const performed = transpose(entities.performers, shape.rowCount);
  const ownTracks = voteRows({
    ...shape,
    limit: (artist) => Math.min(OWN_TRACKS, rowLength(performed, artist)),
    count: (artist, tally) => {
      for (const track of rowOf(performed, artist)) {
        tally.add(track, fame(track) * (rowOf(entities.performers, track)[0] === artist ? 1 : GUEST_SHARE));
      }
      return 1;
    },
  });

  const related = voteRows({
    ...shape,
    limit: (entity) =>
      kindOf(entities, entity) === "Artist" && ownTracks.items.length > 0 ? RELATED_ARTISTS : 0,
    count: (artist, tally) => {
      castRow(tally, coListened.Artist, artist, 1);
      eachVote(aired.stations, artist, (station, share) =>
        castRow(tally, aired.rosters.Artist, station, share),
      );

      return 1;
    },
  });

  const rostersOf = (kind: RankedKind): VoteRows =>
    voteRows({
      ...shape,
      limit: (group) =>
        rowLength(catalogue, group) > 0 ? ROSTER_LENGTH : rowLength(aired.rosters[kind], group),
      count: (group, tally) => {
        castRow(tally, aired.rosters[kind], group, 1);
        if (rowLength(catalogue, group) === 0) return undefined;
        for (const member of rowOf(catalogue, group)) {
          if (kindOf(entities, member) === "Station") castRow(tally, aired.rosters[kind], member, 1);
          else if (kind === "Track") castRow(tally, ownTracks, member, fame(member));
          else tally.add(member, fame(member));
        }
        return 1;
      },
    });

  const rosters = { Track: rostersOf("Track"), Artist: rostersOf("Artist") };
  return {
    audience,
    coListened,
    rosters,
    stations: aired.stations,
    related,
    genres: genreVotes(entities, catalogue),
    ownTracks,
  };
}
