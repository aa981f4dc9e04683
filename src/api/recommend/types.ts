import { Float, Int } from "type-graphql";
import type { RecommendationOutcome } from "../../app/explain/recommendation.js";
import type { ExplainedItems, RecommendationPage } from "../../app/recommend/page.js";
import type { Contribution, ModelName } from "../../ranking/recommender.js";
import { contributionText } from "../../playlist/reason.js";
import { RULE_NAMES, type RuleName } from "../../playlist/rules.js";
import { placementOf, type ListItem } from "../../playlist/select.js";
import { listCost } from "../cost.js";
import { Field, NamedType, NullableField, ObjectType } from "../decorators.js";
import { CURSOR, entityCursor } from "../entities/edge.js";
import { Artist, Entity, entityNode, Track } from "../entities/types.js";
import { LinkExplanation } from "../provenance/types.js";
import { PageInfo } from "../relay/connection.js";
import { BasisEnum, ModelEnum, OutcomeEnum, RuleEnum } from "./enums.js";

const MAX_CONTRIBUTIONS = 10;

/** One request's hold on a page. Contributions are worked out for all of its items, when the first is asked for. */
export class ListedPage {
  private contributions: Contribution[][] | undefined;

  constructor(readonly explained: ExplainedItems) {}

  contributionsAt(at: number): Contribution[] {
    return (this.contributions ??= this.explained.contributions())[at];
  }
}

@NamedType("Contribution", "One seed's part in a recommendation.")
export class ContributionType {
  @NullableField(Entity, "The seed. Null for popularity, which needs none.")
  seed?: Entity;

  @Field(BasisEnum, "How the seed leads to the item.")
  basis!: Contribution["basis"];

  @NullableField(Entity, "The entity that a path goes through. Null for other bases.")
  via?: Entity;

  @Field(Float, "Its part of the model's score. Negative for a negative seed.")
  amount!: number;

  @Field(String, "The same in words.")
  summary!: string;
}

@NamedType("Recommendation", "An item's score, and the grounds for it.")
export class RecommendationType {
  protected readonly item: ListItem;

  constructor(
    protected readonly page: ListedPage,
    private readonly at: number,
  ) {
    this.item = page.explained.items[at];
  }

  @Field(Float, "Orders the list. Not comparable between lists.")
  get score(): number {
    return this.item.score;
  }

  @NullableField(Float, "Hyperbolic distance to the nearest positive seed. Null if there is none.")
  get distance(): number | null {
    return this.page.explained.distanceAt(this.at);
  }

  @Field(String, "Why it is here, in a sentence.")
  get reason(): string {
    return this.page.explained.reasonAt(this.at);
  }

  @Field(Boolean, "Whether no liked seed votes for it, and it only fills the list.")
  get fallback(): boolean {
    return this.item.fallback;
  }

  @Field(Boolean, "Whether an editor pinned it to this place.")
  get pinned(): boolean {
    return this.item.pinnedAt !== undefined;
  }

  @Field(Boolean, "Whether an editor's promotion raised its score.")
  get promoted(): boolean {
    return this.item.boost !== undefined;
  }

  @Field(
    [ContributionType],
    `What makes up its score, the largest parts first, up to ${MAX_CONTRIBUTIONS}.`,
    { complexity: listCost(() => 3) },
  )
  get contributions(): ContributionType[] {
    const { view } = this.page.explained;
    return this.page
      .contributionsAt(this.at)
      .slice(0, MAX_CONTRIBUTIONS)
      .map((part) => ({
        seed: part.basis === "popularity" ? undefined : entityNode(view, part.seed),
        basis: part.basis,
        via: part.via === undefined ? undefined : entityNode(view, part.via),
        amount: part.amount,
        summary: contributionText(view.graph, this.item.entity, part),
      }));
  }
}

@ObjectType()
abstract class RecommendationEdge extends RecommendationType {
  @Field(String, CURSOR.description)
  get cursor(): string {
    return entityCursor(this.page.explained.view, this.item.entity, placementOf(this.item));
  }
}

@ObjectType("A recommended track.")
export class TrackRecommendationEdge extends RecommendationEdge {
  @Field(Track, "The track.")
  get node(): Track {
    return new Track(this.page.explained.view, this.item.entity);
  }
}

@ObjectType("A related artist.")
export class ArtistRecommendationEdge extends RecommendationEdge {
  @Field(Artist, "The artist.")
  get node(): Artist {
    return new Artist(this.page.explained.view, this.item.entity);
  }
}

@ObjectType("A track of a playlist.")
export class PlaylistItem extends RecommendationType {
  @Field(Track, "The track.")
  get track(): Track {
    return new Track(this.page.explained.view, this.item.entity);
  }
}

@ObjectType("How many items one rule took off a list.")
export class Removal {
  @Field(RuleEnum, "The first rule that those items broke.")
  rule!: RuleName;

  @Field(Int, "How many.")
  count!: number;
}

@ObjectType()
export abstract class RecommendationList {
  @Field([String], "The ids and keys of seeds that name nothing in this build. They were ignored.")
  readonly unknownSeeds: readonly string[];

  constructor(
    private readonly page: RecommendationPage,
    unknownSeeds: readonly string[],
  ) {
    this.unknownSeeds = [...new Set(unknownSeeds)];
  }

  @Field(
    Float,
    "From 0 to 1: how far the list rests on plays of its liked seeds. Below about 0.5 it leans on their genres and neighbours, and is a guess.",
  )
  get confidence(): number {
    return this.page.explained.confidence();
  }

  @Field([Removal], "What each rule removed, from the top of the list to the last item here.")
  get removed(): Removal[] {
    const { removed } = this.page;
    return RULE_NAMES.flatMap((rule) => (removed[rule] ? [{ rule, count: removed[rule] }] : []));
  }
}

@ObjectType("A page of recommended tracks.")
export class TrackRecommendationConnection extends RecommendationList {
  @Field([TrackRecommendationEdge], "The items of this page, best first.")
  edges!: TrackRecommendationEdge[];

  @Field(PageInfo, "How to get the next page.")
  pageInfo!: PageInfo;
}

@ObjectType("A page of related artists.")
export class ArtistRecommendationConnection extends RecommendationList {
  @Field([ArtistRecommendationEdge], "The items of this page, best first.")
  edges!: ArtistRecommendationEdge[];

  @Field(PageInfo, "How to get the next page.")
  pageInfo!: PageInfo;
}

@ObjectType("The side of an experiment that a listener is on.")
export class Assignment {
  @Field(String, "The experiment's name.")
  name!: string;

  @Field(String, "The variant, as the outcomes file should name it.")
  variant!: ModelName;
}

@ObjectType("A list of tracks made from a history or from seeds.")
export class Playlist extends RecommendationList {
  @Field([PlaylistItem], "The tracks, in playing order.")
  items!: PlaylistItem[];

  @Field(ModelEnum, "What ranked it.")
  model!: ModelName;

  @NullableField(String, "The Monday of its week. Null for a list that is not weekly.")
  week?: string;

  @NullableField(Assignment, "The listener's variant. Null outside an experiment.")
  experiment?: Assignment;
}

@ObjectType("Why an item is, or is not, on a list.")
export class RecommendationExplanation {
  @Field(Boolean, "Whether it is on the list.")
  recommended!: boolean;

  @Field(OutcomeEnum, "The first stage that dropped it, if any did.")
  outcome!: RecommendationOutcome;

  @Field(String, "The answer in a sentence.")
  summary!: string;

  @NullableField(RuleEnum, "The rule that removed it. Null if none did.")
  rule?: RuleName;

  @NullableField(Int, "Its place, from 1. Null if it was removed, or is beyond the end of any list.")
  position?: number;

  @NullableField(Float, "The score of the last item that made the list. Null unless it is outranked.")
  cutoffScore?: number;

  @NullableField(RecommendationType, "Its own score and contributions. Null if the build lacks it.")
  scored?: RecommendationType;

  @NullableField(
    LinkExplanation,
    "Why the weightiest seed has, or lacks, a link to it. Null if no seed can have one.",
  )
  link?: LinkExplanation;
}

@NamedType("ListenerPlay", "What a stored listener played of one track or artist.")
export class ListenerPlayType {
  @Field(Entity, "The track, or the artist where the log has no titles.")
  entity!: Entity;

  @Field(Int, "Plays inside the build's window.")
  plays!: number;

  @NullableField(String, "The newest play, in ISO 8601. Null if the log has no dates.")
  lastPlayedAt?: string;
}
