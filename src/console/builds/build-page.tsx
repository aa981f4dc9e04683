import type { ReactNode } from "react";
import { useParams } from "react-router";
import { useApi } from "../api/hooks.js";
import { useToken } from "../api/token.js";
import { KIND_NAMES, linkKindName } from "../entities/kinds.js";
import { BuildDocument, type BuildQuery } from "../generated/graphql.js";
import { count, moment, words } from "../ui/format.js";
import { PageHead, Section } from "../ui/page.js";
import { Found } from "../ui/states.js";
import { Facts, Table } from "../ui/tables.js";
import { Activation } from "./activation.js";
import { BuildBadges, windowText } from "./build-summary.js";
import { IngestReport } from "./ingest-report.js";

type Build = NonNullable<BuildQuery["build"]>;

function Contents({ build: { entityCounts, linkCounts, timings } }: { build: Build }): ReactNode {
  return (
    <div className="columns">
      <Section title="Entities">
        <Table
          label="Entities by kind"
          rows={entityCounts}
          columns={[
            { title: "Kind", cell: ({ kind }) => KIND_NAMES[kind] },
            {
              title: "Median depth",
              numeric: true,
              cell: ({ medianDepth }) => medianDepth?.toFixed(2) ?? "–",
            },
            { title: "Count", numeric: true, cell: (tally) => count(tally.count) },
          ]}
        />
      </Section>
      <Section title="Links">
        <Table
          label="Links by kind"
          rows={linkCounts}
          columns={[
            { title: "Kind", cell: ({ kind }) => linkKindName(kind) },
            { title: "Count", numeric: true, cell: (tally) => count(tally.count) },
          ]}
        />
      </Section>
      <Section title="Timings">
        <Table
          label="Timings by stage"
          rows={timings}
          columns={[
            { title: "Stage", cell: ({ stage }) => words(stage) },
            { title: "Seconds", numeric: true, cell: ({ seconds }) => seconds.toFixed(1) },
          ]}
        />
      </Section>
    </div>
  );
}

function BuildView({ build }: { build: Build }): ReactNode {
  const { gateFailures, quality } = build;
  return (
    <>
      <PageHead
        title={moment(build.createdAt)}
        eyebrow={
          <>
            Build <BuildBadges build={build} />
          </>
        }
      >
        <p className="lede">
          {windowText(build)}. Its key is <code>{build.key}</code>.
        </p>
        {!build.active && <Activation build={build} />}
      </PageHead>
      <Section
        title="Quality"
        note="MAP says how well the vectors reproduce the links, and nDCG how well held-out plays are recommended. For both, 1 is perfect."
      >
        <Facts
          look="figures"
          of={{
            "Reconstruction MAP": quality.reconstructionMap.toFixed(3),
            "Validation nDCG@10": quality.validationNdcg?.toFixed(3) ?? "Too little data",
            "Quality gate": gateFailures.length > 0 ? "Failed" : "Passed",
          }}
        />
        {gateFailures.map((failure) => (
          <p key={failure} className="panel bad">
            {failure}
          </p>
        ))}
      </Section>
      <Contents build={build} />
      <IngestReport report={build.report} />
      <Section title="Settings">
        <details className="narrow">
          <summary>Every setting that it was made with</summary>
          <Facts of={Object.fromEntries(build.settings.map(({ name, value }) => [words(name), value]))} />
        </details>
      </Section>
    </>
  );
}

export function BuildPage(): ReactNode {
  const query = useApi(BuildDocument, { id: useParams().id!, isEditor: useToken() !== null });
  return (
    <Found
      query={query}
      subjectOf={({ build }) => build}
      missing="No build has this id. It may have been pruned."
    >
      {(build) => <BuildView build={build} />}
    </Found>
  );
}
