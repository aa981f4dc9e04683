import { Field, Float, Int, ObjectType } from "type-graphql";
import type { RecommendationOutcome } from "../../app/explain/recommendation.js";
import type { ExplainedItems, Removals } from "../../app/recommend/page.js";
import type { Contribution, ModelName } from "../../ranking/recommender.js";
import { contributionText } from "../../playlist/reason.js";
import { RULE_NAMES, type RuleName } from "../../playlist/rules.js";
import { placementOf, type ListItem } from "../../playlist/select.js";
import { listCost } from "../cost.js";
import { CURSOR, entityCursor } from "../entities/edge.js";
import { Artist, Entity, entityNode, Track } from "../entities/types.js";
import { Getter } from "../getter.js";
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

@ObjectType("Contribution", { simpleResolvers: true, description: "One seed's part in a recommendation." })
export class ContributionType {
  @Field(() => Entity, { nullable: true, description: "The seed. Null for popularity, which needs none." })
  seed?: Entity;

  @Field(() => BasisEnum, { description: "How the seed leads to the item." })
  basis!: Contribution["basis"];

  @Field(() => Entity, {
    nullable: true,
    description: "The entity that a path goes through. Null for other bases.",
  })
  via?: Entity;

  @Field(() => Float, { description: "Its part of the model's score. Negative for a negative seed." })
  amount!: number;

  @Field(() => String, { description: "The same in words." })
  summary!: string;
}

@ObjectType("Recommendation", {
  simpleResolvers: true,
  description: "An item's score, and the grounds for it.",
})
export class RecommendationType {
  protected readonly item: ListItem;

  constructor(
    protected readonly page: ListedPage,
    private readonly at: number,
  ) {
    this.item = page.explained.items[at];
  }

  @Getter(() => Float, { description: "Orders the list. Not comparable between lists." })
  get score(): number {
    return this.item.score;
  }

  @Getter(() => Float, {
    nullable: true,
    description: "Hyperbolic distance to the nearest positive seed. Null if there is none.",
  })
  get distance(): number | null {
    return this.page.explained.distanceAt(this.at);
  }

  @Getter(() => String, { description: "Why it is here, in a sentence." })
  get reason(): string {
    return this.page.explained.reasonAt(this.at);
  }

  @Getter(() => Boolean, { description: "Whether no liked seed votes for it, and it only fills the list." })
  get fallback(): boolean {
    return this.item.fallback;
  }

  @Getter(() => Boolean, { description: "Whether an editor pinned it to this place." })
  get pinned(): boolean {
    return this.item.pinnedAt !== undefined;
  }

  @Getter(() => Boolean, { description: "Whether an editor's promotion raised its score." })
  get promoted(): boolean {
    return this.item.boost !== undefined;
  }

  @Getter(() => [ContributionType], {
    complexity: listCost(() => 3),
    description: `What makes up its score, the largest parts first, up to ${MAX_CONTRIBUTIONS}.`,
  })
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

@ObjectType({ simpleResolvers: true })
abstract class RecommendationEdge extends RecommendationType {
  @Getter(() => String, CURSOR)
  get cursor(): string {
    return entityCursor(this.page.explained.view, this.item.entity, placementOf(this.item));
  }
}

@ObjectType({ simpleResolvers: true, description: "A recommended track." })
export class TrackRecommendationEdge extends RecommendationEdge {
  @Getter(() => Track, { description: "The track." })
  get node(): Track {
    return new Track(this.page.explained.view, this.item.entity);
  }
}

@ObjectType({ simpleResolvers: true, description: "A related artist." })
export class ArtistRecommendationEdge extends RecommendationEdge {
  @Getter(() => Artist, { description: "The artist." })
  get node(): Artist {
    return new Artist(this.page.explained.view, this.item.entity);
  }
}

@ObjectType({ simpleResolvers: true, description: "A track of a playlist." })
export class PlaylistItem extends RecommendationType {
  @Getter(() => Track, { description: "The track." })
  get track(): Track {
    return new Track(this.page.explained.view, this.item.entity);
  }
}

@ObjectType({ simpleResolvers: true, description: "How many items one rule took off a list." })
export class Removal {
  @Field(() => RuleEnum, { description: "The first rule that those items broke." })
  rule!: RuleName;

  @Field(() => Int, { description: "How many." })
  count!: number;
}

@ObjectType({ simpleResolvers: true })
export abstract class RecommendationList {
  @Field(() => [String], {
    description: "The ids and keys of seeds that name nothing in this build. They were ignored.",
  })
  readonly unknownSeeds: readonly string[];

  constructor(
    private readonly tally: Removals,
    unknownSeeds: readonly string[],
  ) {
    this.unknownSeeds = [...new Set(unknownSeeds)];
  }

  @Getter(() => [Removal], {
    description: "What each rule removed, from the top of the list to the last item here.",
  })
  get removed(): Removal[] {
    return RULE_NAMES.flatMap((rule) => (this.tally[rule] ? [{ rule, count: this.tally[rule] }] : []));
  }
}

@ObjectType({ simpleResolvers: true, description: "A page of recommended tracks." })
export class TrackRecommendationConnection extends RecommendationList {
  @Field(() => [TrackRecommendationEdge], { description: "The items of this page, best first." })
  edges!: TrackRecommendationEdge[];

  @Field(() => PageInfo, { description: "How to get the next page." })
  pageInfo!: PageInfo;
}

@ObjectType({ simpleResolvers: true, description: "A page of related artists." })
export class ArtistRecommendationConnection extends RecommendationList {
  @Field(() => [ArtistRecommendationEdge], { description: "The items of this page, best first." })
  edges!: ArtistRecommendationEdge[];

  @Field(() => PageInfo, { description: "How to get the next page." })
  pageInfo!: PageInfo;
}

@ObjectType({ simpleResolvers: true, description: "The side of an experiment that a listener is on." })
export class Assignment {
  @Field(() => String, { description: "The experiment's name." })
  name!: string;

  @Field(() => String, { description: "The variant, as the outcomes file should name it." })
  variant!: ModelName;
}

@ObjectType({ simpleResolvers: true, description: "A list of tracks made from a history or from seeds." })
export class Playlist extends RecommendationList {
  @Field(() => [PlaylistItem], { description: "The tracks, in playing order." })
  items!: PlaylistItem[];

  @Field(() => ModelEnum, { description: "What ranked it." })
  model!: ModelName;

  @Field(() => String, {
    nullable: true,
    description: "The Monday of its week. Null for a list that is not weekly.",
  })
  week?: string;

  @Field(() => Assignment, {
    nullable: true,
    description: "The listener's variant. Null outside an experiment.",
  })
  experiment?: Assignment;
}

@ObjectType({ simpleResolvers: true, description: "Why an item is, or is not, on a list." })
export class RecommendationExplanation {
  @Field(() => Boolean, { description: "Whether it is on the list." })
  recommended!: boolean;

  @Field(() => OutcomeEnum, { description: "The first stage that dropped it, if any did." })
  outcome!: RecommendationOutcome;

  @Field(() => String, { description: "The answer in a sentence." })
  summary!: string;

  @Field(() => RuleEnum, { nullable: true, description: "The rule that removed it. Null if none did." })
  rule?: RuleName;

  @Field(() => Int, {
    nullable: true,
    description: "Its place, from 1. Null if it was removed, or is beyond the end of any list.",
  })
  position?: number;

  @Field(() => Float, {
    nullable: true,
    description: "The score of the last item that made the list. Null unless it is outranked.",
  })
  cutoffScore?: number;

  @Field(() => RecommendationType, {
    nullable: true,
    description: "Its own score and contributions. Null if the build lacks it.",
  })
  scored?: RecommendationType;

  @Field(() => LinkExplanation, {
    nullable: true,
    description: "Why the weightiest seed has, or lacks, a link to it. Null if no seed can have one.",
  })
  link?: LinkExplanation;
}

@ObjectType("ListenerPlay", {
  simpleResolvers: true,
  description: "What a stored listener played of one track or artist.",
})
export class ListenerPlayType {
  @Field(() => Entity, { description: "The track, or the artist where the log has no titles." })
  entity!: Entity;

  @Field(() => Int, { description: "Plays inside the build's window." })
  plays!: number;

  @Field(() => String, {
    nullable: true,
    description: "The newest play, in ISO 8601. Null if the log has no dates.",
  })
  lastPlayedAt?: string;
}
