import { ArgsType, Field, Float, ID, InputType, Int } from "type-graphql";
import { LIMITS } from "../../editorial/fields.js";

@ArgsType()
export class ChangeArgs {
  @Field(() => String, { description: `Why, for the audit trail. Up to ${LIMITS.reasonLength} characters.` })
  reason!: string;

  @Field(() => Boolean, { defaultValue: false, description: "Say what would change, and store nothing." })
  preview!: boolean;
}

@ArgsType()
export class RuleArgs extends ChangeArgs {
  @Field(() => String, {
    nullable: true,
    description: "When it starts, as an ISO 8601 date or time. UTC unless a zone is given. Default: now.",
  })
  startsAt?: string | null;

  @Field(() => String, {
    nullable: true,
    description: "When it expires, in the same form. A date means its first moment. Default: never.",
  })
  expiresAt?: string | null;
}

@ArgsType()
export class EntityRuleArgs extends RuleArgs {
  @Field(() => ID, { description: "The entity that the rule is about." })
  id!: string;
}

@ArgsType()
export class ListRuleArgs extends EntityRuleArgs {
  @Field(() => ID, {
    nullable: true,
    description: "Only in lists that this entity seeds. Default: in every list.",
  })
  seed?: string | null;
}

@ArgsType()
export class PairRuleArgs extends RuleArgs {
  @Field(() => ID, { description: "The parent or seed." })
  parent!: string;

  @Field(() => ID, { description: "The entity that it leads to." })
  child!: string;
}

@InputType({ description: "Plays of a new track or artist on one station." })
export class FirstPlaysInput {
  @Field(() => ID, { description: "A live station, or the seed artist of an artist station." })
  station!: string;

  @Field(() => Int, { description: "Spins or completed plays so far." })
  plays!: number;
}

@InputType()
abstract class NewEntityInput {
  @Field(() => String, { description: "Its title or name, as your logs will spell it." })
  name!: string;

  @Field(() => String, {
    nullable: true,
    description: "The id that your logs will give it. Leave it out if they use names.",
  })
  key?: string | null;

  @Field(() => [FirstPlaysInput], {
    nullable: true,
    description: `Where it has played so far, up to ${LIMITS.firstPlays} stations.`,
  })
  firstPlays?: FirstPlaysInput[] | null;

  @Field(() => String, { nullable: true, description: "Address of its picture." })
  artworkUrl?: string | null;
}

@InputType({ description: "A track that the active build does not have." })
export class TrackAddInput extends NewEntityInput {
  @Field(() => [ID], {
    description: "Who performs it, the lead first. Add a new artist with `artistAdd` beforehand.",
  })
  artists!: string[];

  @Field(() => String, { nullable: true, description: "Title of its album." })
  album?: string | null;

  @Field(() => Float, { nullable: true, description: "Its length in seconds." })
  durationSeconds?: number | null;

  @Field(() => String, { nullable: true, description: "Its International Standard Recording Code." })
  isrc?: string | null;

  @Field(() => Boolean, { nullable: true, description: "Whether it is explicit." })
  explicit?: boolean | null;

  @Field(() => [String], {
    nullable: true,
    description: "Codes of the countries where it may play. Default: everywhere.",
  })
  markets?: string[] | null;

  @Field(() => String, { nullable: true, description: "First day on which it may play, as YYYY-MM-DD." })
  availableFrom?: string | null;

  @Field(() => String, { nullable: true, description: "Last day on which it may play, as YYYY-MM-DD." })
  availableTo?: string | null;
}

@InputType({
  description:
    "An artist that the active build does not have. It needs a similar artist, a first play or a known genre.",
})
export class ArtistAddInput extends NewEntityInput {
  @Field(() => [ID], { nullable: true, description: "Artists whose listeners should hear this one." })
  similarArtists?: string[] | null;

  @Field(() => String, { nullable: true, description: "The name of its primary genre." })
  genre?: string | null;
}
