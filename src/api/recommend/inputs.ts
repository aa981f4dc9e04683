import { ArgsType, Field, Float, ID, InputType, Int } from "type-graphql";
import { PLAYLIST_CAP_PER_ARTIST } from "../../app/recommend/playlist.js";
import type { Kind } from "../../core/kinds.js";
import type { ModelName } from "../../ranking/recommender.js";
import { EntityKind } from "../entities/kinds.js";
import { PageArgs } from "../relay/connection.js";
import { ModelEnum } from "./enums.js";

export const MAX_SEEDS = 2000;
export const MAX_LISTED = 10_000;
export const MAX_PLAYLIST_SIZE = 200;

const ADVENTURE = "From 0 (familiar) to 1 (adventurous). The default, 0.5, is the most accurate.";

@InputType({ description: "Something to recommend from. Give `id`, or `kind` and `key`." })
export class SeedInput {
  @Field(() => ID, { nullable: true, description: "The entity's id." })
  id?: string | null;

  @Field(() => EntityKind, { nullable: true, description: "The kind that `key` belongs to." })
  kind?: Kind | null;

  @Field(() => String, { nullable: true, description: "The entity's key." })
  key?: string | null;

  @Field(() => Float, { defaultValue: 1, description: "From -1000 to 1000. A negative weight steers away." })
  weight!: number;
}

@InputType({ description: "Business rules. They apply before the limit, and hold across pages." })
export class RulesInput {
  @Field(() => Int, {
    nullable: true,
    description: `Most tracks that credit one artist, as lead or guest. Default: ${PLAYLIST_CAP_PER_ARTIST} in a playlist, otherwise no cap.`,
  })
  maxPerArtist?: number | null;

  @Field(() => Int, {
    nullable: true,
    description: "Fewest tracks between two that share an artist, up to 20.",
  })
  artistSpacing?: number | null;

  @Field(() => Boolean, {
    defaultValue: true,
    description: "Keep only the best of a song's live, remixed and other versions.",
  })
  oneVersionPerSong!: boolean;

  @Field(() => [String], { nullable: true, description: `Keys of tracks to leave out, up to ${MAX_LISTED}.` })
  recentlyPlayed?: string[] | null;

  @Field(() => Boolean, {
    defaultValue: false,
    description: "Leave out the seed artists, and the artists of seed tracks.",
  })
  excludeSeedArtists!: boolean;

  @Field(() => Boolean, { defaultValue: true, description: "Whether tracks marked explicit may appear." })
  allowExplicit!: boolean;

  @Field(() => String, {
    nullable: true,
    description: "A country code. Tracks that list other markets only are left out.",
  })
  market?: string | null;

  @Field(() => String, {
    nullable: true,
    description: "The day, as YYYY-MM-DD, on which tracks must be available. Default: today in UTC.",
  })
  availableOn?: string | null;

  @Field(() => [ID], {
    nullable: true,
    description:
      "Recommend only these. An artist stands for its tracks too; a genre, station or format for all it links to.",
  })
  allow?: string[] | null;

  @Field(() => [ID], {
    nullable: true,
    description: "Never recommend these. Read in the same way as `allow`.",
  })
  deny?: string[] | null;
}

@ArgsType()
export class ListArgs extends PageArgs {
  @Field(() => RulesInput, {
    nullable: true,
    description: "Business rules. Pass the same ones for every page.",
  })
  rules?: RulesInput | null;

  @Field(() => ModelEnum, { nullable: true, description: "What ranks the list." })
  model?: ModelName | null;

  @Field(() => Float, { nullable: true, description: ADVENTURE })
  adventure?: number | null;
}

@ArgsType()
export class SeededListArgs extends ListArgs {
  @Field(() => [SeedInput], { description: `Any mix of kinds, up to ${MAX_SEEDS}.` })
  seeds!: SeedInput[];
}

@InputType({ description: "One track of a listening history." })
export class PlayInput {
  @Field(() => String, { description: "The track's key." })
  trackKey!: string;

  @Field(() => String, {
    nullable: true,
    description: "When it was last played: YYYY-MM-DD, or ISO 8601 with a zone. Weight halves every 30 days.",
  })
  playedAt?: string | null;

  @Field(() => Int, { defaultValue: 1, description: "How often it was played." })
  plays!: number;
}

@InputType({ description: "What to make a playlist from, and the rules that it follows." })
export class PlaylistInput extends RulesInput {
  @Field(() => [String], {
    nullable: true,
    description: `Keys of played tracks, in any order, up to ${MAX_LISTED}.`,
  })
  historyTrackKeys?: string[] | null;

  @Field(() => [PlayInput], {
    nullable: true,
    description: `A history with dates and counts, up to ${MAX_LISTED} plays.`,
  })
  history?: PlayInput[] | null;

  @Field(() => [SeedInput], { nullable: true, description: "Seeds of any kind, alone or beside a history." })
  seeds?: SeedInput[] | null;

  @Field(() => String, {
    nullable: true,
    description:
      "Whose list it is: it then changes weekly and takes part in any experiment. With no history or seeds, " +
      "the listener's stored history is used, which needs a token.",
  })
  listenerKey?: string | null;

  @Field(() => String, {
    nullable: true,
    description: "Any day, as YYYY-MM-DD, of the week wanted. Default: this week, for a listener.",
  })
  week?: string | null;

  @Field(() => Int, { defaultValue: 30, description: `How many tracks, up to ${MAX_PLAYLIST_SIZE}.` })
  size!: number;

  @Field(() => Float, { nullable: true, description: ADVENTURE })
  adventure?: number | null;

  @Field(() => ModelEnum, {
    nullable: true,
    description: "What ranks the list. Giving it opts out of any experiment.",
  })
  model?: ModelName | null;

  @Field(() => String, {
    nullable: true,
    description: "The experiment that assigns the listener's model. Default: the server's, if any.",
  })
  experiment?: string | null;

  @Field(() => ID, {
    nullable: true,
    description: "A build other than the active one. Needs the editor role.",
  })
  build?: string | null;
}
