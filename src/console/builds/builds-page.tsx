import type { ReactNode } from "react";
import { Link } from "react-router";
import { useApi } from "../api/hooks.js";
import { BuildsDocument, type BuildSummaryFragment } from "../generated/graphql.js";
import { count, moment } from "../ui/format.js";
import { PageHead } from "../ui/page.js";
import { paths } from "../ui/paths.js";
import { Loaded } from "../ui/states.js";
import { Table } from "../ui/tables.js";
import { BuildBadges, NoBuild, windowText } from "./build-summary.js";

function History({ builds }: { builds: BuildSummaryFragment[] }): ReactNode {
  return (
    <Table
      label="Builds, newest first"
      rows={builds}
      columns={[
        {
          title: "Build",
          cell: (build) => (
            <>
              <Link className="name" to={paths.build(build.id)}>
                {moment(build.createdAt)}
              </Link>{" "}
              <BuildBadges build={build} />
              <div className="note">
                {build.key} · {windowText(build)}
              </div>
              {build.basedOn && builds.some(({ id }) => id === build.basedOn) && (
                <Link className="action" to={paths.diff(build.basedOn, build.id)}>
                  What changed
                </Link>
              )}
            </>
          ),
        },
        { title: "Links", numeric: true, cell: ({ linkCount }) => count(linkCount) },
        { title: "MAP", numeric: true, cell: ({ quality }) => quality.reconstructionMap.toFixed(3) },
        { title: "NDCG@10", numeric: true, cell: ({ quality }) => quality.validationNdcg?.toFixed(3) ?? "–" },
      ]}
    />
  );
}

export function BuildsPage(): ReactNode {
  const query = useApi(BuildsDocument, {});
  return (
    <>
      <PageHead title="Builds">
        <p className="lede">
          A build never changes. Open one to see how its files were read, or to serve it instead.
        </p>
      </PageHead>
      <Loaded query={query}>
        {({ builds }) => (builds?.length ? <History builds={builds} /> : <NoBuild />)}
      </Loaded>
    </>
  );
}
