import { readFileSync } from "node:fs";
import { satisfies, subset } from "semver";
import { expect, it } from "vitest";

const { engines } = JSON.parse(readFileSync("package.json", "utf8"));
const locked: Record<string, { engines?: { node?: string }; resolved?: string }> = JSON.parse(
  readFileSync("package-lock.json", "utf8"),
).packages;

it("claims no version of Node that a locked package refuses", () => {
  const refusing = Object.entries(locked).filter(
    ([, entry]) => !subset(engines.node, entry.engines?.node ?? "*"),
  );
  expect(refusing.map(([path, entry]) => `${path} needs ${entry.engines!.node}`)).toEqual([]);
});

it("builds and runs its image on one version of Node that it claims", () => {
  const majors = Array.from(
    readFileSync("Dockerfile", "utf8").matchAll(/^FROM node:(\d+)/gm),
    ([, major]) => major,
  );
  expect(new Set(majors).size).toBe(1);
  expect(satisfies(`${majors[0]}.0.0`, engines.node)).toBe(true);
});

it("installs from whichever registry the user has set", () => {
  expect(Object.keys(locked).filter((path) => locked[path].resolved)).toEqual([]);
});
