import { useId, type InputHTMLAttributes, type ReactNode, type SelectHTMLAttributes } from "react";

interface Labelled {
  label: string;
  hint?: string;
}

export function Field({
  label,
  hint,
  children,
}: Labelled & { children: (id: string) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children(id)}
      {hint && <p className="note">{hint}</p>}
    </div>
  );
}

export function Input({
  label,
  hint,
  ...input
}: Labelled & InputHTMLAttributes<HTMLInputElement>): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(id) => <input id={id} autoComplete="off" {...input} />}
    </Field>
  );
}

interface SelectProps extends Labelled, SelectHTMLAttributes<HTMLSelectElement> {
  /** Labels by value. */
  options: Record<string, string>;
}

export function Select({ label, hint, options, ...select }: SelectProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(id) => (
        <select id={id} {...select}>
          {Object.entries(options).map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Checkbox({
  label,
  ...input
}: { label: string } & InputHTMLAttributes<HTMLInputElement>): ReactNode {
  return (
    <label className="inline">
      <input type="checkbox" {...input} />
      {label}
    </label>
  );
}
