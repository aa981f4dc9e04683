import type { ReactNode } from "react";
import { Link } from "react-router";
import { useApi, usePages } from "../api/hooks.js";
import { ActiveBuild } from "../builds/build-summary.js";
import { EntityName } from "../entities/entity-name.js";
import { KIND_NAMES, KINDS } from "../entities/kinds.js";
import { ActiveBuildDocument, MostPlayedDocument, type EntityKind } from "../generated/graphql.js";
import { count } from "../ui/format.js";
import { PageHead, Section } from "../ui/page.js";
import { Loaded, PagedRows } from "../ui/states.js";

function MostPlayed({ kind }: { kind: EntityKind }): ReactNode {
  const pages = usePages(MostPlayedDocument, { kind }, ({ entities }) => entities);
  if (pages.data?.length === 0) return null;
  return (
    <Section title={`${KIND_NAMES[kind]}s`} aside={<span className="eyebrow">Plays</span>}>
      <PagedRows pages={pages}>
        {({ node }) => (
          <li key={node.id}>
            <EntityName entity={node} />
            <span className="note number">{count(node.plays)}</span>
          </li>
        )}
      </PagedRows>
    </Section>
  );
}

export function HomePage(): ReactNode {
  const query = useApi(ActiveBuildDocument, {});
  return (
    <>
      <PageHead title="Console" heading="Every link has its reasons">
        <p className="lede">
          Search for an artist, track or station to see what it leads to and why. Or wander{" "}
          <Link to="/map">the map</Link>, and try a playlist in <Link to="/workbench">the workbench</Link>.
        </p>
      </PageHead>
      <Loaded query={query}>
        {({ activeBuild }) => (
          <>
            <ActiveBuild build={activeBuild} />
            <div className="columns">
              {activeBuild && KINDS.map((kind) => <MostPlayed key={kind} kind={kind} />)}
            </div>
          </>
        )}
      </Loaded>
    </>
  );
}
