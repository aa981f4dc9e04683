import { HorotoneError } from "../core/errors.js";
import type { Graph } from "../graph/graph.js";
import { rightsOf, type Rights } from "../graph/rights.js";
import type { BusinessRules } from "./rules.js";

const REGION_NAMES = new Intl.DisplayNames("en", { type: "region", fallback: "none" });
/** Unicode has names for these, but they are groups of countries or placeholders. */
const NOT_COUNTRIES = new Set(["EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"]);

/** The code that ISO 3166 has for a region today: GB for UK. */
function standardCode(market: string): string {
  return new Intl.Locale(`und-${market}`).region!;
}

function marketProblem(market: string, { markets, anyAvailableEverywhere }: Rights): string | undefined {
  if (markets.has(market)) return undefined;
  const standard = standardCode(market);
  if (!REGION_NAMES.of(standard) || NOT_COUNTRIES.has(standard)) return "it is not the code of a country";
  const listed = [...markets].find((other) => standardCode(other) === standard);
  if (listed) return `the catalogue writes that country as ${listed}`;
  if (standard !== market) return `that country's code is ${standard}`;
  return anyAvailableEverywhere ? undefined : "every track is limited to other markets";
}

/** Refuses the rules for a list of tracks if the catalogue gives one of them nothing to match. */
export function requireRights(graph: Graph, { allowExplicit, market }: BusinessRules): void {
  if (!allowExplicit && !rightsOf(graph).anyRated) {
    throw new HorotoneError(
      "BAD_USER_INPUT",
      "`allowExplicit: false` keeps only tracks rated as clean, and no track in this build is rated. " +
        "Build with an `explicit` column in --tracks, or leave the rule out.",
    );
  }
  const problem = market && marketProblem(market, rightsOf(graph));
  if (problem)
    throw new HorotoneError("BAD_USER_INPUT", `\`market\` ${market} can match no track: ${problem}.`);
}
