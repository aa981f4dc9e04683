import type { ReactNode } from "react";
import { request } from "../api/request.js";
import { EntityField } from "../entities/entity-fields.js";
import { KINDS, PARENT_KINDS, RECOMMENDED_KINDS } from "../entities/kinds.js";
import {
  EntityBlockDocument,
  EntityPinDocument,
  EntityPromoteDocument,
  LinkAddDocument,
  PairBlockDocument,
} from "../generated/graphql.js";
import { Input } from "../ui/fields.js";
import type { Values } from "../ui/values.js";
import type { RuleActions } from "./action.js";

function ItemAndSeed({ values }: { values: Values }): ReactNode {
  return (
    <>
      <EntityField label="Track or artist" values={values} name="id" kinds={RECOMMENDED_KINDS} />
      <EntityField label="Only in lists seeded by (optional)" values={values} name="seed" optional />
    </>
  );
}

function itemAndSeed(values: Values): { id: string; seed?: string } {
  return { id: values.text("id"), seed: values.optional("seed") };
}

function pair(values: Values): { parent: string; child: string } {
  return { parent: values.text("parent"), child: values.text("child") };
}

/** Actions that change what is recommended. */
export const STEERING_ACTIONS = {
  BLOCK: {
    name: "block",
    title: "Block",
    description: "Keep it out of every recommendation. An artist takes its tracks with it.",
    offeredOn: KINDS,
    Fields: ({ values }) => <EntityField label="What to block" values={values} name="id" />,
    send: (values, terms) => request(EntityBlockDocument, { ...terms, id: values.text("id") }),
  },
  BLOCK_PAIR: {
    name: "block-pair",
    title: "Block a pair",
    description: "Never recommend one thing from another, and leave it be elsewhere.",
    Fields: ({ values }) => (
      <>
        <EntityField label="From" values={values} name="parent" />
        <EntityField label="To" values={values} name="child" />
      </>
    ),
    send: (values, terms) => request(PairBlockDocument, { ...terms, ...pair(values) }),
  },
  PIN: {
    name: "pin",
    title: "Pin",
    description: "Give a track or artist a fixed place in recommendations. A block beats a pin.",
    offeredOn: RECOMMENDED_KINDS,
    Fields: ({ values }) => (
      <>
        <ItemAndSeed values={values} />
        <Input label="Place" type="number" min={1} placeholder="1" {...values.bind("position")} />
      </>
    ),
    send: (values, terms) =>
      request(EntityPinDocument, { ...terms, ...itemAndSeed(values), position: values.number("position") }),
  },
  PROMOTE: {
    name: "promote",
    title: "Promote",
    description: "Multiply the score of a track or artist, so that it rises where it already fits.",
    offeredOn: RECOMMENDED_KINDS,
    Fields: ({ values }) => (
      <>
        <ItemAndSeed values={values} />
        <Input label="Factor" type="number" min={1} step="any" placeholder="2" {...values.bind("boost")} />
      </>
    ),
    send: (values, terms) =>
      request(EntityPromoteDocument, { ...terms, ...itemAndSeed(values), boost: values.number("boost") }),
  },
  LINK: {
    name: "link",
    title: "Add a link",
    description: "Link two entities that the counts do not.",
    Fields: ({ values }) => (
      <>
        <EntityField label="From" values={values} name="parent" kinds={PARENT_KINDS} />
        <EntityField label="To" values={values} name="child" />
        <Input
          label="Strength"
          hint="From that of the parent’s weakest link to that of its strongest."
          type="range"
          max={1}
          step={0.1}
          {...values.bind("strength", "0.5")}
        />
      </>
    ),
    send: (values, terms) =>
      request(LinkAddDocument, { ...terms, ...pair(values), strength: values.number("strength") }),
  },
} satisfies Partial<RuleActions>;
