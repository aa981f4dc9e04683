import { expect, it } from "vitest";
import { gateFailures } from "../../src/app/build/gate.js";
import type { BuildRecord } from "../../src/core/build.js";

const USUAL = { spun: 100, catalogued: 1000, ndcg: 0.2, map: 0.8, method: "stations", loss: "mixture" };

function build(change: Partial<typeof USUAL>) {
  const { spun, catalogued, ndcg, map, method, loss } = { ...USUAL, ...change };
  const none = { INCLUDES_STATION: 0, SPINS_ARTIST: 0, FEATURES_TRACK: 0, FEATURES_ARTIST: 0 };
  return {
    linkCounts: { ...none, SPINS_TRACK: spun, INCLUDES_ARTIST: catalogued },
    quality: { validationNdcg: ndcg, validationMethod: method, reconstructionMap: map },
    settings: { loss },
  } as BuildRecord;
}

it.each([
  [{}, { spun: 50 }, []],
  [{}, { catalogued: 10 }, ["links fell by 90%, from 1,100 to 110"]],
  [{}, { spun: 10 }, ["links from logs fell by 90%, from 100 to 10"]],
  [{}, { ndcg: 0.05 }, ["validation nDCG fell by 75%, from 0.2 to 0.05"]],
  [{}, { map: 0.2 }, ["reconstruction MAP fell by 75%, from 0.8 to 0.2"]],
  [{}, { spun: 1000, ndcg: 0.05, map: 0.2 }, []],
  [{}, { ndcg: 0.05, method: "listeners" }, []],
  [{ loss: "softmax" }, { map: 0.2 }, []],
  [{ ndcg: 0.02 }, { ndcg: 0.005 }, []],
])("judges the step from %j to %j", (before, after, failures) => {
  expect(gateFailures(build(before), build(after), { maxLinkLoss: 0.5, maxQualityLoss: 0.5 })).toEqual(
    failures,
  );
});
