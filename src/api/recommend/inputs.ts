import { ArgsType, Float, ID, Int } from "type-graphql";
import { PLAYLIST_CAP_PER_ARTIST } from "../../app/recommend/playlist.js";
import type { Kind } from "../../core/kinds.js";
import type { ModelName } from "../../ranking/recommender.js";
import { Field, InputType, NullableField } from "../decorators.js";
import { EntityKind } from "../entities/kinds.js";
import { PageArgs } from "../relay/connection.js";
import { ModelEnum } from "./enums.js";

export const MAX_SEEDS = 2000;
export const MAX_LISTED = 10_000;
export const MAX_PLAYLIST_SIZE = 200;

const ADVENTURE = "From 0 (familiar) to 1 (adventurous). The default, 0.5, is the most accurate.";

@InputType("Something to recommend from. Give `id`, or `kind` and `key`.")
export class SeedInput {
  @NullableField(ID, "The entity's id.")
  id?: string | null;

  @NullableField(EntityKind, "The kind that `key` belongs to.")
  kind?: Kind | null;

  @NullableField(String, "The entity's key.")
  key?: string | null;

  @Field(Float, "From -1000 to 1000. A negative weight steers away.", { defaultValue: 1 })
  weight!: number;
}

@InputType("Business rules. They apply before the limit, and hold across pages.")
export class RulesInput {
  @NullableField(
    Int,
    `Most tracks that credit one artist, as lead or guest. Default: ${PLAYLIST_CAP_PER_ARTIST} in a playlist, otherwise no cap.`,
  )
  maxPerArtist?: number | null;

  @NullableField(Int, "Fewest tracks between two that share an artist, up to 20.")
  artistSpacing?: number | null;

  @Field(Boolean, "Keep only the best of a song's live, remixed and other versions.", { defaultValue: true })
  oneVersionPerSong!: boolean;

  @NullableField([String], `Keys of tracks to leave out, up to ${MAX_LISTED}.`)
  recentlyPlayed?: string[] | null;

  @Field(Boolean, "Leave out the seed artists, and the artists of seed tracks.", { defaultValue: false })
  excludeSeedArtists!: boolean;

  @Field(
    Boolean,
    "With false, only tracks rated as clean appear. That is an error where no track is rated.",
    { defaultValue: true },
  )
  allowExplicit!: boolean;

  @NullableField(
    String,
    "A two-letter country code. Tracks that list other markets only are left out. One that can match no track is an error.",
  )
  market?: string | null;

  @NullableField(String, "The day, as YYYY-MM-DD, on which tracks must be available. Default: today in UTC.")
  availableOn?: string | null;

  @NullableField(
    [ID],
    "Recommend only these. An artist stands for its tracks too; a genre, station or format for all it links to. " +
      "An unknown id is an error.",
  )
  allow?: string[] | null;

  @NullableField([ID], "Never recommend these. Read in the same way as `allow`.")
  deny?: string[] | null;
}

@ArgsType()
export class ListArgs extends PageArgs {
  @NullableField(RulesInput, "Business rules. Pass the same ones for every page.")
  rules?: RulesInput | null;

  @NullableField(ModelEnum, "What ranks the list.")
  model?: ModelName | null;

  @NullableField(Float, ADVENTURE)
  adventure?: number | null;
}

@ArgsType()
export class SeededListArgs extends ListArgs {
  @Field([SeedInput], `Any mix of kinds, up to ${MAX_SEEDS}.`)
  seeds!: SeedInput[];
}

@InputType("One track of a listening history.")
export class PlayInput {
  @Field(String, "The track's key.")
  trackKey!: string;

  @NullableField(
    String,
    "When it was last played: YYYY-MM-DD, or ISO 8601 with a zone. Weight halves every 30 days.",
  )
  playedAt?: string | null;

  @Field(Int, "How often it was played.", { defaultValue: 1 })
  plays!: number;
}

@InputType("What to make a playlist from, and the rules that it follows.")
export class PlaylistInput extends RulesInput {
  @NullableField([String], `Keys of played tracks, in any order, up to ${MAX_LISTED}.`)
  historyTrackKeys?: string[] | null;

  @NullableField([PlayInput], `A history with dates and counts, up to ${MAX_LISTED} plays.`)
  history?: PlayInput[] | null;

  @NullableField([SeedInput], "Seeds of any kind, alone or beside a history.")
  seeds?: SeedInput[] | null;

  @NullableField(
    String,
    "Whose list it is: it then changes weekly and takes part in any experiment. With no history or seeds, " +
      "the listener's stored history is used, which needs a token.",
  )
  listenerKey?: string | null;

  @NullableField(String, "Any day, as YYYY-MM-DD, of the week wanted. Default: this week, for a listener.")
  week?: string | null;

  @Field(Int, `How many tracks, up to ${MAX_PLAYLIST_SIZE}.`, { defaultValue: 30 })
  size!: number;

  @NullableField(Float, ADVENTURE)
  adventure?: number | null;

  @NullableField(ModelEnum, "What ranks the list. Giving it opts out of any experiment.")
  model?: ModelName | null;

  @NullableField(String, "The experiment that assigns the listener's model. Default: the server's, if any.")
  experiment?: string | null;

  @NullableField(ID, "A build other than the active one. Needs the editor role.")
  build?: string | null;
}
