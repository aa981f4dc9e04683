import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, it } from "vitest";
import { packagePath } from "../../src/core/package-path.js";
import { launchBrowser } from "../support/browser.js";
import { startSampleServer, type Json, type TestServer } from "../support/server.js";

let server: TestServer;
beforeAll(async () => void (server = await startSampleServer()));
afterAll(() => server.close());

it("runs the Apollo Client example, with types generated from the schema", async () => {
  const npx = (...args: string[]) =>
    promisify(execFile)("npx", args, { cwd: packagePath("examples/apollo-client") });
  await npx("tsx", "generate.ts");
  const [{ stdout }] = await Promise.all([
    npx("tsx", "main.ts", "Metallica", `${server.url}/graphql`),
    npx("tsc", "-p", "."),
  ]);
  const { artist } = await server.query(
    `{ artist(name: "Metallica") { recommendedTracks(first: 10) { edges { node { name } } } } }`,
  );
  const titles = stdout
    .trim()
    .split("\n")
    .map((line) => line.split(", by ")[0]);
  expect(titles).toEqual(artist.recommendedTracks.edges.map(({ node }: Json) => node.name));
});

it("runs a query in GraphiQL, with no outside request and no breach of its policy", async () => {
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    const problems: string[] = [];
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on(
      "request",
      (request) =>
        request.url().startsWith("http") &&
        !request.url().startsWith(server.url) &&
        problems.push(request.url()),
    );
    await page.goto(`${server.url}/graphql`);
    await page.getByRole("button", { name: /Execute query/ }).click();
    await page.locator(".result-window", { hasText: "reason" }).waitFor();
    expect(problems).toEqual([]);
    expect(await (await page.goto(`${server.url}/graphiql`))!.text()).toContain("Horotone GraphiQL");
  } finally {
    await browser.close();
  }
});
