import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Card } from "../entities/entity-name.js";
import type { BeliefFragment, EvidenceFragment, EvidenceSource, PriorFit } from "../generated/graphql.js";
import { BeliefPlot, StandingPlot, WeeklyPlot } from "../plots/evidence-plots.js";
import { count, counted, decimal, percent, words } from "../ui/format.js";
import { Badge, Strength } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { paths } from "../ui/paths.js";
import { Facts, Table } from "../ui/tables.js";

interface Units {
  hits: string;
  exposure: string;
  axis: string;
}

const LISTENERS: Units = {
  hits: "Shared listeners",
  exposure: "Seed’s listeners",
  axis: "Share of listeners",
};
const UNITS: Record<EvidenceSource, Units> = {
  SPINS: { hits: "Spins", exposure: "Days", axis: "Spins a day" },
  COMPLETIONS: { hits: "Completions", exposure: "Starts", axis: "Completion rate" },
  LISTENS: LISTENERS,
  ARTIST_LISTENS: LISTENERS,
};

const PRIOR_FITS: Record<PriorFit, string> = {
  MAXIMUM_LIKELIHOOD: "By maximum likelihood",
  BOUNDED: "Bounded, as the likelihood has no maximum",
  POOLED: "Pooled from other stations, as this one has too few tracks",
};

interface Props {
  evidence: EvidenceFragment;
  parentId: string;
  childId: string;
}

function formula({ family, alpha, beta }: BeliefFragment): string {
  return `${words(family)}(${decimal(alpha)}, ${decimal(beta)})`;
}

function CandidateLink({ parentId, entity }: { parentId: string; entity: Card }): ReactNode {
  return (
    <Link className="name" to={paths.whyLink(parentId, entity.id)}>
      <bdi>{entity.name}</bdi>
    </Link>
  );
}

function SummedTracks({ evidence: { tracks, source }, parentId }: Props): ReactNode {
  const { hits, exposure } = UNITS[source];
  return (
    <Section
      title="The tracks behind it"
      note="An artist’s score is the sum of its tracks’ scores, linked or not."
    >
      <Table
        label="Tracks"
        rows={tracks}
        columns={[
          {
            title: "Track",
            cell: ({ entity, linked }) => (
              <>
                <CandidateLink parentId={parentId} entity={entity} />{" "}
                {linked && <Badge tone="good">Linked</Badge>}
              </>
            ),
          },
          { title: hits, numeric: true, cell: (track) => count(track.hits) },
          { title: exposure, numeric: true, cell: (track) => count(track.exposure) },
          {
            title: "Score",
            numeric: true,
            cell: ({ score }) => (
              <>
                {decimal(score)} <Strength share={score / tracks[0].score} />
              </>
            ),
          },
        ]}
      />
    </Section>
  );
}

function Standing({ evidence, parentId, childId }: Props): ReactNode {
  const { linkedCount, neighbours, siblingCount } = evidence.standing;
  return (
    <Section
      title="Among its siblings"
      note={`${count(linkedCount)} of ${counted(siblingCount, "candidate")} became links. The threshold is percentile ${evidence.thresholdPercentile} of their scores.`}
    >
      <StandingPlot evidence={evidence} />
      <ul className="rows">
        {neighbours.map(({ entity, rank, score, linked }) => (
          <li key={entity.id} aria-current={entity.id === childId}>
            <span>
              <span className="note">{count(rank)}.</span>{" "}
              <CandidateLink parentId={parentId} entity={entity} /> {!linked && <Badge>No link</Badge>}
            </span>
            <span className="note number">{decimal(score)}</span>
          </li>
        ))}
      </ul>
    </Section>
  );
}

/** The numbers by which a candidate link was judged. `children` end the narrow column. */
export function Evidence({ children, ...props }: Props & { children: ReactNode }): ReactNode {
  const { evidence } = props;
  const { exposure, posterior, prior, rawRate, standing, weekly } = evidence;
  const units = UNITS[evidence.source];
  return (
    <>
      <Facts
        look="figures"
        of={{
          [units.hits]: count(evidence.hits),
          [units.exposure]: exposure && count(exposure),
          Tracks: posterior ? null : count(evidence.tracks.length),
          Score: decimal(evidence.score),
          Threshold: decimal(evidence.threshold),
          Rank: `${count(standing.rank)} of ${count(standing.siblingCount)}`,
        }}
      />
      <div className="with-aside">
        <div className="stack loose">
          {posterior ? (
            <Section
              title="Prior and posterior"
              note={`The score is a rate that the true one exceeds with ${percent(1 - evidence.scoreQuantile)} probability. A link needs it to pass the threshold.`}
            >
              <BeliefPlot evidence={evidence} posterior={posterior} axis={units.axis} />
            </Section>
          ) : (
            <SummedTracks {...props} />
          )}
          {weekly.length > 0 && (
            <Section title="Week by week">
              <WeeklyPlot weekly={weekly} noun={units.hits} />
            </Section>
          )}
          <Section title="The estimate">
            <Facts
              of={{
                Prior: `${formula(prior)}, with a mean of ${decimal(prior.mean)}`,
                "How it was fitted": PRIOR_FITS[evidence.priorFit],
                "Raw rate": rawRate === null ? null : decimal(rawRate),
                Posterior: posterior && `${formula(posterior)}, with a mean of ${decimal(posterior.mean)}`,
                "90% credible interval":
                  posterior && `${decimal(posterior.interval.low)} to ${decimal(posterior.interval.high)}`,
              }}
            />
          </Section>
        </div>
        <div className="stack loose">
          <Standing {...props} />
          {children}
        </div>
      </div>
    </>
  );
}
