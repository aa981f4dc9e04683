import type { ReactNode } from "react";
import { request } from "../api/request.js";
import { EntityField, EntityListField, listed, useEntity } from "../entities/entity-fields.js";
import { KINDS } from "../entities/kinds.js";
import {
  ArtistAddDocument,
  ArtistGenreSetDocument,
  EntityMergeDocument,
  EntityRenameDocument,
  EntitySplitDocument,
  TrackAddDocument,
  TrackPerformersSetDocument,
  type FirstPlaysInput,
} from "../generated/graphql.js";
import { Checkbox, Input, Select } from "../ui/fields.js";
import type { Values } from "../ui/values.js";
import type { RuleActions } from "./action.js";

interface Props {
  values: Values;
}

function MergeFields({ values }: Props): ReactNode {
  const duplicate = useEntity(values.text("id"));
  return (
    <>
      <EntityField label="The duplicate" values={values} name="id" />
      <EntityField
        label="Merge it into"
        values={values}
        name="into"
        kinds={duplicate ? [duplicate.kind] : KINDS}
      />
    </>
  );
}

function SplitFields({ values }: Props): ReactNode {
  const aliases = useEntity(values.text("id"))?.aliases;
  return (
    <>
      <EntityField label="What was wrongly merged" values={values} name="id" />
      <Select
        label="Spelling to split off"
        required
        hint={aliases?.length === 0 ? "It has only one spelling, so there is nothing to split." : undefined}
        options={{ "": "Choose…", ...Object.fromEntries(aliases?.map((alias) => [alias, alias]) ?? []) }}
        {...values.bind("alias")}
      />
    </>
  );
}

function Performers({ values }: Props): ReactNode {
  return (
    <EntityListField label="Performers, the lead first" values={values} name="artists" kinds={["ARTIST"]} />
  );
}

function NewcomerFields({ values }: Props): ReactNode {
  return (
    <>
      <EntityListField
        label="Stations and their plays so far (optional)"
        values={values}
        name="plays"
        kinds={["STATION", "ARTIST"]}
        amountLabel="Plays"
        optional
      />
      <Input label="Id in your logs (optional)" {...values.bind("key")} />
    </>
  );
}

function newcomer(values: Values): { name: string; key?: string; firstPlays: FirstPlaysInput[] } {
  return {
    name: values.text("name"),
    key: values.optional("key"),
    firstPlays: listed(values, "plays").map(({ id, amount }) => ({ station: id, plays: Number(amount) })),
  };
}

/** Actions that correct or add to what the logs and the catalogue say. */
export const CATALOGUE_ACTIONS = {
  RENAME: {
    name: "rename",
    title: "Correct a name",
    description: "Show another name. The id and key stay.",
    offeredOn: KINDS,
    Fields: ({ values }) => (
      <>
        <EntityField label="What to rename" values={values} name="id" />
        <Input label="Correct name" required {...values.bind("name")} />
      </>
    ),
    send: (values, terms) =>
      request(EntityRenameDocument, { ...terms, id: values.text("id"), name: values.text("name") }),
  },
  GENRE: {
    name: "genre",
    title: "Correct a genre",
    description: "Set an artist’s primary genre. An unknown one is created.",
    offeredOn: ["ARTIST"],
    Fields: ({ values }) => (
      <>
        <EntityField label="Artist" values={values} name="id" kinds={["ARTIST"]} />
        <Input label="Correct genre" required {...values.bind("genre")} />
      </>
    ),
    send: (values, terms) =>
      request(ArtistGenreSetDocument, { ...terms, id: values.text("id"), genre: values.text("genre") }),
  },
  PERFORMERS: {
    name: "performers",
    title: "Correct performers",
    description: "Say who performs a track, in place of those that it credits now.",
    offeredOn: ["TRACK"],
    Fields: ({ values }) => (
      <>
        <EntityField label="Track" values={values} name="id" kinds={["TRACK"]} />
        <Performers values={values} />
      </>
    ),
    send: (values, terms) =>
      request(TrackPerformersSetDocument, {
        ...terms,
        id: values.text("id"),
        artists: values.list("artists"),
      }),
  },
  MERGE: {
    name: "merge",
    title: "Merge",
    description: "Fold a duplicate into the entity that remains. Its id goes on resolving.",
    offeredOn: KINDS,
    Fields: MergeFields,
    send: (values, terms) =>
      request(EntityMergeDocument, { ...terms, id: values.text("id"), into: values.text("into") }),
  },
  SPLIT: {
    name: "split",
    title: "Split",
    description: "Make a wrongly merged spelling an entity of its own, from the next build on.",
    offeredOn: ["ARTIST", "TRACK"],
    Fields: SplitFields,
    send: (values, terms) =>
      request(EntitySplitDocument, { ...terms, id: values.text("id"), alias: values.text("alias") }),
  },
  ADD: [
    {
      name: "single",
      title: "Add a new single",
      description: "Place a track among its artist’s neighbours today, with no rebuild.",
      Fields: ({ values }) => (
        <>
          <Input label="Title" required hint="As your logs will spell it." {...values.bind("name")} />
          <Performers values={values} />
          <NewcomerFields values={values} />
          <Checkbox label="Explicit" {...values.bindCheckbox("explicit")} />
        </>
      ),
      send: (values, terms) =>
        request(TrackAddDocument, {
          ...terms,
          input: {
            ...newcomer(values),
            artists: values.list("artists"),
            explicit: Boolean(values.optional("explicit")),
          },
        }),
    },
    {
      name: "artist",
      title: "Add a new artist",
      description: "Place an artist by similar artists, a genre or first plays, with no rebuild.",
      Fields: ({ values }) => (
        <>
          <Input label="Name" required hint="As your logs will spell it." {...values.bind("name")} />
          <EntityListField
            label="Similar artists (optional)"
            values={values}
            name="similar"
            kinds={["ARTIST"]}
            optional
          />
          <Input label="Genre (optional)" {...values.bind("genre")} />
          <NewcomerFields values={values} />
        </>
      ),
      send: (values, terms) =>
        request(ArtistAddDocument, {
          ...terms,
          input: {
            ...newcomer(values),
            similarArtists: values.list("similar"),
            genre: values.optional("genre"),
          },
        }),
    },
  ],
} satisfies Partial<RuleActions>;
