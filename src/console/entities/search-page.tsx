import type { ReactNode } from "react";
import { Input, Select } from "../ui/fields.js";
import { PageHead } from "../ui/page.js";
import { Empty, Loaded } from "../ui/states.js";
import { useUrlValues } from "../ui/values.js";
import { EntitySummary } from "./entity-name.js";
import { KIND_NAMES, KINDS } from "./kinds.js";
import { distinguish, useSearch, type Match } from "./search.js";

const RESULTS = 50;

function Results({ matches }: { matches: Match[] }): ReactNode {
  if (matches.length === 0)
    return <Empty>Nothing has a name like that. Try fewer words, or another kind.</Empty>;
  return (
    <ul className="rows" aria-label="Results">
      {matches.map((match) => (
        <li key={match.id}>
          <EntitySummary entity={match} detail={distinguish(match, matches)} />
        </li>
      ))}
    </ul>
  );
}

export function SearchPage(): ReactNode {
  const values = useUrlValues();
  const kind = KINDS.find((known) => known === values.text("kind"));
  const query = useSearch(values.text("text"), RESULTS, kind && [kind]);
  return (
    <>
      <PageHead title="Search" />
      <div className="with-controls">
        <div className="stack">
          <Input label="Name" hint="Case, accents and one typo do not matter." {...values.bind("text")} />
          <Select label="Kind" options={{ "": "Any", ...KIND_NAMES }} {...values.bind("kind")} />
        </div>
        {values.optional("text") ? (
          <Loaded query={query}>{({ search }) => <Results matches={search ?? []} />}</Loaded>
        ) : (
          <Empty>Type the name of an artist, track, station, genre or format.</Empty>
        )}
      </div>
    </>
  );
}
