import type { ReactNode } from "react";
import { EntityListField } from "../entities/entity-fields.js";
import { Checkbox, Input } from "../ui/fields.js";
import { Section } from "../ui/page.js";
import type { Values } from "../ui/values.js";

export function Controls({ values }: { values: Values }): ReactNode {
  return (
    <div className="stack loose">
      <Section title="Seeds" note="Any mix of kinds. A negative weight steers away.">
        <EntityListField label="Add a seed" values={values} name="seeds" amountLabel="Weight" />
        <Input
          label="Familiar to adventurous"
          type="range"
          max={1}
          step={0.1}
          {...values.bind("adventure", "0.5")}
        />
        <Checkbox label="Compare two models or builds" {...values.bindCheckbox("compare")} />
      </Section>
      <Section title="Rules">
        <div className="fields">
          <Input label="Tracks" type="number" min={1} placeholder="30" {...values.bind("size")} />
          <Input
            label="Most per artist"
            type="number"
            min={1}
            placeholder="3"
            {...values.bind("maxPerArtist")}
          />
          <Input
            label="Artist spacing"
            type="number"
            min={0}
            placeholder="Any"
            {...values.bind("artistSpacing")}
          />
          <Input label="Market" maxLength={2} placeholder="Any" {...values.bind("market")} />
        </div>
        <Input label="Available on" type="date" {...values.bind("availableOn")} />
        <Checkbox label="No explicit tracks" {...values.bindCheckbox("clean")} />
        <Checkbox label="Leave out the seed artists" {...values.bindCheckbox("excludeSeedArtists")} />
        <Checkbox label="Allow several versions of a song" {...values.bindCheckbox("allVersions")} />
        <EntityListField label="Only from" values={values} name="allow" optional />
        <EntityListField label="Never from" values={values} name="deny" optional />
      </Section>
    </div>
  );
}
