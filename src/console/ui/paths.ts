import { createSearchParams } from "react-router";

function withQuery(path: string, query: Record<string, string>): string {
  return `${path}?${createSearchParams(query).toString()}`;
}

/** The address of every view that takes arguments. Ids are base64url, so they need no escaping. */
export const paths = {
  search: (text: string) => withQuery("/search", { text }),
  entity: (id: string) => `/entity/${id}`,
  map: (around: string) => withQuery("/map", { around }),
  whyLink: (parent: string, child = "") => withQuery("/why", { parent, child }),
  whyRecommended: (seed: string, item = "") => withQuery("/why/recommendation", { seed, item }),
  workbench: (seeds: string) => withQuery("/workbench", { seeds }),
  action: (action: string, values: Record<string, string> = {}) => withQuery(`/editorial/${action}`, values),
  rules: (entity: string) => withQuery("/editorial", { entity }),
  build: (id: string) => `/builds/${id}`,
  diff: (from: string, to: string) => withQuery("/builds/diff", { from, to }),
};
