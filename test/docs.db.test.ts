import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { globSync } from "tinyglobby";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { settingsPage } from "../scripts/settings-page.js";
import { packagePath } from "../src/core/package-path.js";
import { scratchFolder } from "./support/cli.js";
import { neo4jEnvironment, runCypher } from "./support/neo4j.js";
import { ensureSample, startSampleServer, type TestServer } from "./support/server.js";

const pages = globSync(["README.md", "docs/*.md"], { cwd: packagePath("") }).sort();
const textOf = (page: string) => readFileSync(packagePath(page), "utf8");
const cwd = scratchFolder();
let server: TestServer;

function blocksOf(page: string) {
  const all = [...textOf(page).matchAll(/^```(.*)\n([^]*?)^```$/gm)].map(([, language, code]) => ({
    language,
    code,
  }));
  return all
    .map((block, at) => ({ ...block, variables: all[at + 1]?.language === "json" ? all[at + 1].code : "{}" }))
    .filter(({ language }) => ["sh", "graphql", "cypher", "js"].includes(language));
}

function run(file: string, args: string[]) {
  const env = {
    HOME: process.env.HOME,
    PATH: `${join(cwd, "bin")}${delimiter}${process.env.PATH}`,
    HOROTONE_HOME: server.config.home,
  };
  return promisify(execFile)(file, args, { cwd, env: { ...env, ...neo4jEnvironment() } });
}

beforeAll(async () => {
  server = await startSampleServer();
  for (const folder of ["bin", "node_modules"]) mkdirSync(join(cwd, folder));
  writeFileSync(
    join(cwd, "bin/horotone"),
    `#!/bin/sh\nexec "${process.execPath}" "${packagePath("dist/cli/main.js")}" "$@"\n`,
    { mode: 0o755 },
  );
  symlinkSync(packagePath(""), join(cwd, "node_modules/horotone"));
  symlinkSync(packagePath("sample"), join(cwd, "sample"));
});
afterAll(() => server.close());

it("docs/settings.md is what `npm run docs` writes", () => {
  expect(textOf("docs/settings.md")).toBe(settingsPage());
});

it("every relative link leads to a file, and to a heading in it", () => {
  const anchors = (page: string) =>
    [...textOf(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(packagePath(target)) && (!anchor || anchors(target).includes(anchor))
        ? []
        : [`${page}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});

describe.each(pages.filter((page) => blocksOf(page).length > 0))("%s", (page) => {
  beforeAll(async () => {
    await ensureSample(server.store);
    await server.serving.settle();
    await server.serving.refresh();
  });

  it.each(blocksOf(page))("runs its $language block %#", async ({ language, code, variables }) => {
    if (language === "graphql") {
      const data = await server.query(code, JSON.parse(variables), await server.token());
      expect(Object.values(data)).not.toContain(null);
      expect(JSON.stringify(data)).not.toMatch(/"(userErrors|unknownSeeds)":\[[^\]]/);
    } else if (language === "cypher") {
      expect(await runCypher(code)).not.toEqual([]);
    } else {
      const { stdout } = await (language === "sh"
        ? run("sh", ["-ec", code])
        : run(process.execPath, ["--input-type=module", "-e", code]));
      expect(stdout).not.toBe("");
    }
  });
});
