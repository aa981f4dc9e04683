import type { ReactNode } from "react";
import { Link } from "react-router";
import { KIND_NAMES } from "../entities/kinds.js";
import type { BuildSummaryFragment } from "../generated/graphql.js";
import { count, day, moment } from "../ui/format.js";
import { Badge } from "../ui/marks.js";
import { paths } from "../ui/paths.js";
import { Empty } from "../ui/states.js";
import { Facts } from "../ui/tables.js";

export function windowText({ windowFrom, windowTo }: BuildSummaryFragment): string {
  return windowFrom && windowTo ? `Plays from ${day(windowFrom)} to ${day(windowTo)}` : "Plays without dates";
}

export function BuildBadges({ build }: { build: BuildSummaryFragment }): ReactNode {
  return (
    <>
      {build.active && <Badge tone="good">Active</Badge>}{" "}
      {build.gateFailures.length > 0 && <Badge tone="bad">Failed the gate</Badge>}{" "}
      {build.origin === "train" && <Badge>Retrained</Badge>}{" "}
      {build.sample && <Badge tone="warn">Sample, with simulated plays</Badge>}
    </>
  );
}

export function NoBuild(): ReactNode {
  return (
    <Empty>
      There is no build yet. Make one with <code>horotone build</code>, and it appears here.
    </Empty>
  );
}

export function ActiveBuild({ build }: { build: BuildSummaryFragment | null }): ReactNode {
  if (!build) return <NoBuild />;
  const counts = build.entityCounts.map(
    (tally) => [`${KIND_NAMES[tally.kind]}s`, count(tally.count)] as const,
  );
  return (
    <div className="stack">
      <Facts look="figures" of={{ ...Object.fromEntries(counts), Links: count(build.linkCount) }} />
      <p className="note">
        {windowText(build)}, in <Link to={paths.build(build.id)}>the build of {moment(build.createdAt)}</Link>
        . <BuildBadges build={build} />
      </p>
    </div>
  );
}
