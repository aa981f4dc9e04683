import { useState, type ChangeEvent } from "react";
import { useSearchParams } from "react-router";

/** The values of a set of controls, by name. An absent one reads as empty. */
export class Values {
  constructor(
    private readonly params: URLSearchParams,
    private readonly write?: (params: URLSearchParams) => void,
  ) {}

  text(name: string): string {
    return this.params.get(name) ?? "";
  }

  /** Undefined if empty, so that the API's default applies. */
  optional(name: string): string | undefined {
    return this.text(name).trim() || undefined;
  }

  number(name: string): number | undefined {
    return this.optional(name) === undefined ? undefined : Number(this.text(name));
  }

  list(name: string): string[] {
    return this.params.getAll(name);
  }

  set(name: string, ...values: string[]): void {
    const changed = new URLSearchParams(this.params);
    changed.delete(name);
    for (const value of values) if (value !== "") changed.append(name, value);
    this.write?.(changed);
  }

  /** The props that tie an input or select to a name. */
  bind(
    name: string,
    fallback = "",
  ): { value: string; onChange: (event: ChangeEvent<{ value: string }>) => void } {
    return { value: this.text(name) || fallback, onChange: ({ target }) => this.set(name, target.value) };
  }

  bindCheckbox(name: string): { checked: boolean; onChange: (event: ChangeEvent<HTMLInputElement>) => void } {
    return {
      checked: this.params.has(name),
      onChange: ({ target }) => this.set(name, target.checked ? "1" : ""),
    };
  }

  toString(): string {
    return this.params.toString();
  }
}

/** Values that live in the URL, so that the view can be shared. */
export function useUrlValues(): Values {
  const [params, setParams] = useSearchParams();
  return new Values(params, (changed) => setParams(changed, { replace: true }));
}

/** Values that start from the URL but stay out of it, and so out of the browser's history. */
export function useDraftValues(): Values {
  const [params] = useSearchParams();
  return new Values(...useState(params));
}
