import { ArgsType, Float, ID, Int } from "type-graphql";
import { LIMITS } from "../../editorial/fields.js";
import { Field, InputType, NullableField } from "../decorators.js";

@ArgsType()
export class ChangeArgs {
  @Field(String, `Why, for the audit trail. Up to ${LIMITS.reasonLength} characters.`)
  reason!: string;

  @Field(Boolean, "Say what would change, and store nothing.", { defaultValue: false })
  preview!: boolean;
}

@ArgsType()
export class RuleArgs extends ChangeArgs {
  @NullableField(
    String,
    "When it starts, as an ISO 8601 date or time. UTC unless a zone is given. Default: now.",
  )
  startsAt?: string | null;

  @NullableField(String, "When it expires, in the same form. A date means its first moment. Default: never.")
  expiresAt?: string | null;
}

@ArgsType()
export class EntityRuleArgs extends RuleArgs {
  @Field(ID, "The entity that the rule is about.")
  id!: string;
}

@ArgsType()
export class ListRuleArgs extends EntityRuleArgs {
  @NullableField(ID, "Only in lists that this entity seeds. Default: in every list.")
  seed?: string | null;
}

@ArgsType()
export class PairRuleArgs extends RuleArgs {
  @Field(ID, "The parent or seed.")
  parent!: string;

  @Field(ID, "The entity that it leads to.")
  child!: string;
}

@InputType("Plays of a new track or artist on one station.")
export class FirstPlaysInput {
  @Field(ID, "A live station, or the seed artist of an artist station.")
  station!: string;

  @Field(Int, "Spins or completed plays so far.")
  plays!: number;
}

@InputType()
abstract class NewEntityInput {
  @Field(String, "Its title or name, as your logs will spell it.")
  name!: string;

  @NullableField(String, "The id that your logs will give it. Leave it out if they use names.")
  key?: string | null;

  @NullableField([FirstPlaysInput], `Where it has played so far, up to ${LIMITS.firstPlays} stations.`)
  firstPlays?: FirstPlaysInput[] | null;

  @NullableField(String, "Address of its picture.")
  artworkUrl?: string | null;
}

@InputType("A track that the active build does not have.")
export class TrackAddInput extends NewEntityInput {
  @Field([ID], "Who performs it, the lead first. Add a new artist with `artistAdd` beforehand.")
  artists!: string[];

  @NullableField(String, "Title of its album.")
  album?: string | null;

  @NullableField(Float, "Its length in seconds.")
  durationSeconds?: number | null;

  @NullableField(String, "Its International Standard Recording Code.")
  isrc?: string | null;

  @NullableField(Boolean, "Whether it is explicit.")
  explicit?: boolean | null;

  @NullableField([String], "Codes of the countries where it may play. Default: everywhere.")
  markets?: string[] | null;

  @NullableField(String, "First day on which it may play, as YYYY-MM-DD.")
  availableFrom?: string | null;

  @NullableField(String, "Last day on which it may play, as YYYY-MM-DD.")
  availableTo?: string | null;
}

@InputType(
  "An artist that the active build does not have. It needs a similar artist, a first play or a known genre.",
)
export class ArtistAddInput extends NewEntityInput {
  @NullableField([ID], "Artists whose listeners should hear this one.")
  similarArtists?: string[] | null;

  @NullableField(String, "The name of its primary genre.")
  genre?: string | null;
}
