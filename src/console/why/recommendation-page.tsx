import type { ReactNode } from "react";
import { Link } from "react-router";
import { useApi } from "../api/hooks.js";
import { EntityField, useEntity } from "../entities/entity-fields.js";
import { RECOMMENDED_KINDS } from "../entities/kinds.js";
import { ExplainRecommendationDocument, type ExplainRecommendationQuery } from "../generated/graphql.js";
import { count, decimal, words } from "../ui/format.js";
import { Badge } from "../ui/marks.js";
import { PageHead, Section } from "../ui/page.js";
import { paths } from "../ui/paths.js";
import { Loaded } from "../ui/states.js";
import { Facts } from "../ui/tables.js";
import { useUrlValues } from "../ui/values.js";
import { Answer, Question } from "./question.js";

type Explanation = NonNullable<ExplainRecommendationQuery["explainRecommendation"]>;
type Contribution = NonNullable<Explanation["scored"]>["contributions"][number];

/** The length of the list that the question is about. */
const LIST_LENGTH = 20;

function Contributions({ item, contributions }: { item: string; contributions: Contribution[] }): ReactNode {
  return (
    <Section title="What makes up its score">
      <ul className="rows">
        {contributions.map(({ amount, basis, summary, seed, via }, at) => (
          <li key={at}>
            <span>
              <Badge>{words(basis)}</Badge> {summary}
            </span>
            {seed && (basis === "LINK" || basis === "PATH") && (
              <Link className="action" to={paths.whyLink((via ?? seed).id, item)}>
                Why this link
              </Link>
            )}
            <span className="number">{decimal(amount)}</span>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Explained({
  seed,
  item,
  explanation,
}: {
  seed: string;
  item: string;
  explanation: Explanation;
}): ReactNode {
  const { recommended, outcome, summary, position, cutoffScore, scored } = explanation;
  return (
    <>
      <Answer
        title={recommended ? "Why it is recommended" : "Why it is not recommended"}
        from={useEntity(seed)}
        to={useEntity(item)}
        holds={recommended}
        outcome={outcome}
        summary={summary}
      >
        <div className="actions inline">
          {outcome === "BLOCKED" ? (
            <Link className="action" to={paths.rules(item)}>
              See the block
            </Link>
          ) : recommended ? (
            <Link className="action" to={paths.action("block-pair", { parent: seed, child: item })}>
              Block it from this list
            </Link>
          ) : (
            <Link className="action" to={paths.action("pin", { id: item, seed })}>
              Pin it to this list
            </Link>
          )}
        </div>
      </Answer>
      <Facts
        look="figures"
        of={{
          Place: position && count(position),
          Score: scored && decimal(scored.score),
          [`Score at place ${LIST_LENGTH}`]: cutoffScore === null ? null : decimal(cutoffScore),
          Distance: scored?.distance?.toFixed(2),
        }}
      />
      {scored && scored.contributions.length > 0 && (
        <Contributions item={item} contributions={scored.contributions} />
      )}
    </>
  );
}

export function RecommendationPage(): ReactNode {
  const values = useUrlValues();
  const pair = { seed: values.text("seed"), item: values.text("item") };
  const enabled = pair.seed !== "" && pair.item !== "";
  const query = useApi(ExplainRecommendationDocument, { ...pair, first: LIST_LENGTH }, { enabled });
  return (
    <>
      <Question>
        <EntityField label="Seed" values={values} name="seed" />
        <EntityField label="Track or artist" values={values} name="item" kinds={RECOMMENDED_KINDS} />
      </Question>
      {enabled ? (
        <Loaded query={query}>
          {({ explainRecommendation: explanation }) =>
            explanation && <Explained {...pair} explanation={explanation} />
          }
        </Loaded>
      ) : (
        <PageHead title="Recommended, or why not?">
          <p className="lede">
            Choose a seed, and a track or artist, to see what puts it among the first {LIST_LENGTH}{" "}
            recommendations or what keeps it out.
          </p>
        </PageHead>
      )}
    </>
  );
}
