import { useMutation, type UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useApi } from "../api/hooks.js";
import { useToken } from "../api/token.js";
import { useBuildOptions } from "../builds/build-options.js";
import { Recommended } from "../entities/recommended.js";
import { PlaylistDocument, type PlaylistQuery } from "../generated/graphql.js";
import { Select } from "../ui/fields.js";
import { count, decimal, words } from "../ui/format.js";
import { Badge } from "../ui/marks.js";
import { PageHead, Section } from "../ui/page.js";
import { Empty, Loaded } from "../ui/states.js";
import { useSettled } from "../ui/use-settled.js";
import { useUrlValues, Values } from "../ui/values.js";
import { Controls } from "./controls.js";
import { MODEL_NAMES, playlistInput, SIDES, type Side } from "./playlist-input.js";
import { queryText } from "./query-text.js";

type Playlist = NonNullable<PlaylistQuery["playlist"]>;

const TYPING_PAUSE_MS = 200;

function usePlaylist(values: Values, side: Side, enabled: boolean): UseQueryResult<PlaylistQuery> {
  const settled = new Values(new URLSearchParams(useSettled(values.toString(), TYPING_PAUSE_MS)));
  const input = playlistInput(settled, side);
  return useApi(
    PlaylistDocument,
    { input },
    { enabled: enabled && input.seeds?.length !== 0, keepPrevious: true },
  );
}

function Tracks({ playlist, other }: { playlist: Playlist; other?: Playlist | null }): ReactNode {
  const { items, removed, unknownSeeds } = playlist;
  const shared = new Set(other?.items.map(({ track }) => track.id));
  return (
    <>
      {unknownSeeds.length > 0 && (
        <p className="warn">Seeds that this build lacks: {count(unknownSeeds.length)}.</p>
      )}
      {items.length === 0 && <Empty>No track passes these rules.</Empty>}
      <ol className="rows">
        {items.map((item) => (
          <li key={item.track.id}>
            <Recommended entity={item.track} item={item}>
              {shared.has(item.track.id) && <Badge tone="good">In both</Badge>}
            </Recommended>
            <span className="note number">{decimal(item.score)}</span>
          </li>
        ))}
      </ol>
      {removed.length > 0 && (
        <p className="note">
          Removed by the rules:{" "}
          {removed.map((by) => `${words(by.rule).toLowerCase()} ${count(by.count)}`).join(", ")}.
        </p>
      )}
    </>
  );
}

interface ListProps {
  title: string;
  values: Values;
  side: Side;
  query: UseQueryResult<PlaylistQuery>;
  other?: Playlist | null;
}

function List({ title, values, side, query, other }: ListProps): ReactNode {
  const { model, build, defaultModel } = SIDES[side];
  const builds = useBuildOptions();
  const signedIn = useToken() !== null;
  const text = queryText(playlistInput(values, side));
  const copy = useMutation({ mutationFn: (copied: string) => navigator.clipboard.writeText(copied) });
  return (
    <Section
      title={title}
      aside={
        <button type="button" className="action" aria-live="polite" onClick={() => copy.mutate(text)}>
          {copy.isSuccess && copy.variables === text ? "Copied" : "Copy the GraphQL query"}
        </button>
      }
    >
      {copy.isError && (
        <div className="panel stack" role="alert">
          <p>The browser keeps its clipboard from this page. Copy the query from here.</p>
          <pre>{text}</pre>
        </div>
      )}
      <div className="fields">
        <Select label="Model" options={MODEL_NAMES} {...values.bind(model, defaultModel)} />
        <Select
          label="Build"
          options={{ "": "The active one", ...builds }}
          hint={signedIn ? undefined : "Sign in under Editorial to try another."}
          disabled={!signedIn && !values.optional(build)}
          {...values.bind(build)}
        />
      </div>
      <div className="stack" aria-busy={query.isPlaceholderData}>
        <Loaded query={query}>
          {({ playlist }) => playlist && <Tracks playlist={playlist} other={other} />}
        </Loaded>
      </div>
    </Section>
  );
}

export function WorkbenchPage(): ReactNode {
  const values = useUrlValues();
  const comparing = values.optional("compare") !== undefined;
  const a = usePlaylist(values, "A", true);
  const b = usePlaylist(values, "B", comparing);
  return (
    <>
      <PageHead title="Playlist workbench" />
      <div className="with-controls">
        <Controls values={values} />
        {!values.optional("seeds") ? (
          <Empty>
            Add a seed, such as an artist or a station, and its playlist appears here with reasons.
          </Empty>
        ) : comparing ? (
          <div className="columns">
            <List title="Playlist A" values={values} side="A" query={a} other={b.data?.playlist} />
            <List title="Playlist B" values={values} side="B" query={b} other={a.data?.playlist} />
          </div>
        ) : (
          <List title="Playlist" values={values} side="A" query={a} />
        )}
      </div>
    </>
  );
}
