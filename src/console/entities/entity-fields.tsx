import { useState, type ReactNode } from "react";
import { useApi } from "../api/hooks.js";
import { EntityDocument, type EntityKind, type EntityQuery } from "../generated/graphql.js";
import type { Values } from "../ui/values.js";
import { EntitySummary } from "./entity-name.js";
import { Picker } from "./picker.js";

/** Undefined until it is known, and null if the build does not have it. */
export function useEntity(id: string): EntityQuery["entity"] | undefined {
  const { data, error } = useApi(EntityDocument, { id }, { enabled: id !== "" });
  return error ? null : data?.entity;
}

function Chosen({ id, children }: { id: string; children: ReactNode }): ReactNode {
  const entity = useEntity(id);
  return (
    <div className="chosen">
      {entity ? (
        <EntitySummary entity={entity} />
      ) : (
        <span className="note">{entity === null ? "Not found" : "Loading…"}</span>
      )}
      {children}
    </div>
  );
}

interface FieldProps {
  label: string;
  values: Values;
  name: string;
  kinds?: EntityKind[];
  optional?: boolean;
}

/** Chooses one entity, and keeps its id under `name`. */
export function EntityField({ label, values, name, kinds, optional }: FieldProps): ReactNode {
  // The search box and the choice replace each other, and the keyboard must follow.
  const [touched, setTouched] = useState(false);
  const id = values.text(name);
  function choose(chosen: string): void {
    setTouched(true);
    values.set(name, chosen);
  }
  if (!id) {
    return (
      <Picker
        label={label}
        kinds={kinds}
        required={!optional}
        autoFocus={touched}
        onPick={(to) => choose(to.id)}
      />
    );
  }
  return (
    <div className="field" role="group" aria-label={label}>
      <span>{label}</span>
      <Chosen id={id}>
        <button type="button" className="action" autoFocus={touched} onClick={() => choose("")}>
          Change
        </button>
      </Chosen>
    </div>
  );
}

/** The entries of an `EntityListField`, each stored as `id` or `id:amount`. The amount is 1 unless given. */
export function listed(values: Values, name: string): { id: string; amount: string }[] {
  return values.list(name).map((entry) => {
    const [id, amount = "1"] = entry.split(":");
    return { id, amount };
  });
}

/** Chooses several entities in order, each with a number beside it if `amountLabel` names one. */
export function EntityListField({
  label,
  values,
  name,
  kinds,
  optional,
  amountLabel,
}: FieldProps & { amountLabel?: string }): ReactNode {
  const entries = listed(values, name);
  const stored = values.list(name);
  return (
    <div className="field">
      <Picker
        label={label}
        kinds={kinds}
        required={!optional && entries.length === 0}
        onPick={({ id }) => entries.some((entry) => entry.id === id) || values.set(name, ...stored, id)}
      />
      {entries.map(({ id, amount }, at) => (
        <Chosen key={id} id={id}>
          {amountLabel && (
            <input
              type="number"
              step="any"
              required
              aria-label={amountLabel}
              title={amountLabel}
              value={amount}
              onChange={({ target }) => values.set(name, ...stored.with(at, `${id}:${target.value}`))}
            />
          )}
          <button
            type="button"
            className="action remove"
            aria-label="Remove"
            onClick={() => values.set(name, ...stored.toSpliced(at, 1))}
          >
            ×
          </button>
        </Chosen>
      ))}
    </div>
  );
}
