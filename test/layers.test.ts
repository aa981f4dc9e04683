import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { expect, it } from "vitest";
import { packagePath } from "../src/core/package-path.js";

/** A folder may import from those before it. */
const ORDER =
  `core kernels math text tables ingest links embedding graph ranking playlist provenance editorial
  simulate evaluation experiment store app api cli console`.split(/\s+/);

const files = globSync("*/**/*.{ts,tsx}", { cwd: packagePath("src"), ignore: ["console/generated/**"] }).map(
  (file) => {
    const text = readFileSync(packagePath(`src/${file}`), "utf8");
    const imports = [...text.matchAll(/(?:from |import\(|^import )"([^"]+)"/gm)].map(([, name]) => name);
    return { file, folder: file.split("/")[0], text, imports };
  },
);
const layerOf = (folder: string) => ORDER.indexOf(folder);
const foldersWhere = (test: (source: (typeof files)[number]) => boolean) => [
  ...new Set(files.filter(test).map(({ folder }) => folder)),
];

it("a folder imports only from those before it, and the console from none", () => {
  expect(foldersWhere(({ folder }) => layerOf(folder) < 0)).toEqual([]);
  const upward = files.flatMap(({ file, folder, imports }) =>
    imports
      .filter((name) => name.startsWith("."))
      .map((name) => join(dirname(file), name).split("/")[0])
      .filter((target) => target !== folder && (layerOf(target) > layerOf(folder) || folder === "console"))
      .map((target) => `${file} → ${target}`),
  );
  expect(upward).toEqual([]);
});

it("only store imports the Neo4j driver", () => {
  expect(foldersWhere(({ imports }) => imports.includes("neo4j-driver"))).toEqual(["store"]);
});

it("only api imports GraphQL packages on the server", () => {
  const isGraphql = (name: string) => /^(graphql|type-graphql|@apollo)/.test(name);
  expect(foldersWhere(({ folder, imports }) => folder !== "console" && imports.some(isGraphql))).toEqual([
    "api",
  ]);
});

it("only cli reads settings from the environment", () => {
  expect(foldersWhere(({ folder, text }) => folder !== "cli" && /process\.env[.[]/.test(text))).toEqual([]);
});

it("only graph knows that there is an overlay", () => {
  expect(foldersWhere(({ text }) => /overlay/i.test(text))).toEqual(["graph"]);
});

it("api reaches the store only through app", () => {
  const callers = files.filter(
    ({ folder, text }) =>
      folder === "api" && /\/store\/|\.store\b|\{[^{}"]*\bstore\b[^{}"]*\}(:| =)/.test(text),
  );
  // The server's entry point hands the store to `App`.
  expect(callers.map(({ file }) => file)).toEqual(["api/server/start.ts"]);
});

it("only app and cli use ingest", () => {
  const users = foldersWhere(
    ({ folder, imports }) => folder !== "ingest" && imports.some((name) => name.includes("/ingest/")),
  );
  expect(users.filter((folder) => folder !== "app" && folder !== "cli")).toEqual([]);
});

it("no module keeps a cache of a build or view", () => {
  expect(
    foldersWhere(({ text }) => /^(export )?(const|let) [^=]*= new (WeakMap|LRUCache)/m.test(text)),
  ).toEqual([]);
});
