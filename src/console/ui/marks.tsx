import type { ReactNode } from "react";

export type Tone = "good" | "warn" | "bad";

export function Badge({ tone, children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone ?? ""}`}>{children}</span>;
}

/** A dot in the colour that a custom property holds. */
export function Swatch({ colour }: { colour: string }): ReactNode {
  return <span className="swatch" style={{ color: `var(${colour})` }} />;
}

export function Legend({ entries }: { entries: { label: string; colour: string }[] }): ReactNode {
  return (
    <ul className="legend inline" aria-label="Legend">
      {entries.map(({ label, colour }) => (
        <li key={colour}>
          <Swatch colour={colour} />
          {label}
        </li>
      ))}
    </ul>
  );
}

/** A bar filled to `share`, from 0 to 1. It repeats a number beside it, so it has no label of its own. */
export function Strength({ share }: { share: number }): ReactNode {
  return (
    <span className="strength">
      <span style={{ width: `${100 * Math.min(1, share)}%` }} />
    </span>
  );
}
