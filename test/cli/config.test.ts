import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { loadConfig } from "../../src/cli/config.js";
import { scratchFolder } from "../support/cli.js";

function fileWith(text: string) {
  const path = join(scratchFolder(), "settings.json");
  writeFileSync(path, text);
  return path;
}

it("prefers flags to the environment, the file, the preset and the defaults", () => {
  const config = fileWith('\uFEFF{"preset": "paper", "rank": 8, "seed": 2, "port": 1}');
  const loaded = loadConfig(
    { config, port: "3" },
    { HOROTONE_PORT: "2", HOROTONE_SEED: "5", NEO4J_DATABASE: "music" },
  );
  expect(loaded.config).toMatchObject({
    port: 3,
    seed: 5,
    rank: 8,
    minLinks: 20,
    lookbackDays: 183,
    neo4jDatabase: "music",
  });
  expect(loadConfig({ preset: "paper", minLinks: "0" }, {}).config.minLinks).toBe(0);
});

it("names the source and the value of a bad setting", () => {
  expect(() => loadConfig({ rank: "1" }, {})).toThrow(/--rank is 1: /);
  expect(() => loadConfig({}, { HOROTONE_PORT: "http" })).toThrow(/HOROTONE_PORT is "http": /);
  expect(() => loadConfig({ config: fileWith('{"rnak": 3}') }, {})).toThrow(/settings\.json: .*"rnak"/);
  expect(() => loadConfig({ config: fileWith("{") }, {})).toThrow(/Cannot read the configuration file/);
});

it("never quotes a secret", () => {
  expect(() => loadConfig({ config: fileWith('{"neo4jPassword": 8675309}') }, {})).toThrow(
    /^neo4jPassword in \S+: (?!.*8675309)/,
  );
});
