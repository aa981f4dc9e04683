import type { ReactNode } from "react";
import { Link } from "react-router";
import { useApi, usePages } from "../api/hooks.js";
import { useToken } from "../api/token.js";
import { SignInForm } from "../editorial/sign-in.js";
import { linkKindName } from "../entities/kinds.js";
import { ChangesDocument, DiffDocument, type ChangeCause, type DiffQuery } from "../generated/graphql.js";
import { Select } from "../ui/fields.js";
import { count, words } from "../ui/format.js";
import { Badge } from "../ui/marks.js";
import { PageHead, Section } from "../ui/page.js";
import { paths } from "../ui/paths.js";
import { Empty, Loaded, PagedRows } from "../ui/states.js";
import { Facts, Table, type Column } from "../ui/tables.js";
import { useUrlValues } from "../ui/values.js";
import { useBuildOptions } from "./build-options.js";

type Diff = NonNullable<DiffQuery["buildDiff"]>;

interface Pair {
  from: string;
  to: string;
}

const CAUSES: Record<ChangeCause, string> = {
  COUNTS: "Its own counts changed",
  PRIOR: "Its station’s prior changed",
  THRESHOLD: "Its station’s threshold moved",
  PRUNING: "Pruning",
  CATALOGUE: "The catalogue changed",
  SETTINGS: "The settings changed",
};

const TALLY_COLUMNS: Column<{ gained: number; lost: number }>[] = [
  { title: "Gained", numeric: true, cell: ({ gained }) => count(gained) },
  { title: "Lost", numeric: true, cell: ({ lost }) => count(lost) },
];

function Changes(pair: Pair): ReactNode {
  const values = useUrlValues();
  const cause = values.optional("cause") as ChangeCause | undefined;
  const pages = usePages(ChangesDocument, { ...pair, cause }, ({ buildDiff }) => buildDiff?.changes);
  return (
    <Section title="Link by link">
      <div className="narrow">
        <Select label="Cause" options={{ "": "Any", ...CAUSES }} {...values.bind("cause")} />
      </div>
      <PagedRows pages={pages} empty="No link changed for this cause.">
        {({ node: { change, summary, parent, child } }) => (
          <li key={`${parent.id} ${child.id}`}>
            <div>
              <span className="name">
                <bdi>{parent.name}</bdi> → <bdi>{child.name}</bdi>
              </span>{" "}
              <Badge tone={change === "GAINED" ? "good" : "bad"}>{words(change)}</Badge>
              <p className="reason">{summary}</p>
            </div>
            <Link className="action" to={paths.whyLink(parent.id, child.id)}>
              As it is now
            </Link>
          </li>
        )}
      </PagedRows>
    </Section>
  );
}

function Tallies({ diff: { byCause, byKind } }: { diff: Diff }): ReactNode {
  return (
    <div className="columns">
      <Section title="By cause">
        <Table<Diff["byCause"][number]>
          label="Changes by cause"
          rows={byCause}
          columns={[{ title: "Cause", cell: ({ cause }) => CAUSES[cause] }, ...TALLY_COLUMNS]}
        />
      </Section>
      <Section title="By kind of link">
        <Table<Diff["byKind"][number]>
          label="Changes by kind"
          rows={byKind}
          columns={[{ title: "Kind", cell: ({ kind }) => linkKindName(kind) }, ...TALLY_COLUMNS]}
        />
      </Section>
    </div>
  );
}

function Comparison(pair: Pair): ReactNode {
  return (
    <Loaded query={useApi(DiffDocument, pair)}>
      {({ buildDiff: diff }) =>
        diff && (
          <>
            <Facts
              look="figures"
              of={{ "Links kept": count(diff.kept), Gained: count(diff.gained), Lost: count(diff.lost) }}
            />
            {diff.gained + diff.lost === 0 ? (
              <Empty>Both builds have the same links.</Empty>
            ) : (
              <>
                <Tallies diff={diff} />
                <Changes {...pair} />
              </>
            )}
          </>
        )
      }
    </Loaded>
  );
}

export function DiffPage(): ReactNode {
  const values = useUrlValues();
  const options = { "": "Choose…", ...useBuildOptions() };
  const [from, to] = [values.text("from"), values.text("to")];
  const signedIn = useToken() !== null;
  return (
    <>
      <PageHead title="What changed" eyebrow="Builds">
        {!signedIn && <p className="lede">Sign in as an editor to compare two builds.</p>}
      </PageHead>
      <div className="columns">
        <Select label="From" options={options} {...values.bind("from")} />
        <Select label="To" options={options} {...values.bind("to")} />
      </div>
      {signedIn ? from && to && <Comparison from={from} to={to} /> : <SignInForm />}
    </>
  );
}
