import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { runBuild } from "../../src/app/build/pipeline.js";
import { sampleInputs } from "../../src/cli/build-request.js";
import { noProgress } from "../../src/core/progress.js";
import { buildSettings } from "../../src/core/settings/build.js";
import { launchBrowser } from "../support/browser.js";
import { scratchFolder } from "../support/cli.js";
import { openTestStore } from "../support/neo4j.js";
import { ensureSample, startTestServer, type Json, type TestServer } from "../support/server.js";
import { openConsole, type Console } from "./console-driver.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const LONG_NAME = "Unbreakable".repeat(12);

let server: TestServer;
let browser: Browser;
let ui: Console;

/** Heavy rotation for two awkwardly named tracks, and a second spelling of their artist. */
function awkwardSpins(): string {
  const path = join(scratchFolder(), "awkward.csv");
  const rows = Array.from({ length: 60 }, (_, at) => {
    const artist = at % 10 === 0 ? "MODEST MOUSE" : "Modest Mouse";
    return `basement,${artist},${at % 2 ? MARKUP : LONG_NAME},${new Date(Date.UTC(2026, 5, 20, at, 7)).toISOString()}`;
  });
  writeFileSync(path, ["station,artist,title,played_at", ...rows].join("\n"));
  return path;
}

beforeAll(async () => {
  const store = await openTestStore();
  await ensureSample(store);
  const sample = sampleInputs();
  await runBuild(store, {
    inputs: { ...sample, spins: [...sample.spins!, awkwardSpins()] },
    sample: true,
    settings: buildSettings.parse({}),
    workDirectory: scratchFolder(),
    force: true,
    progress: noProgress,
    onIngested: () => {},
  });
  [server, browser] = await Promise.all([startTestServer({}, store), launchBrowser()]);
});

afterAll(() => Promise.all([browser.close(), server.close()]));

beforeEach(async () => {
  ui = await openConsole(browser, server.url);
});

afterEach(async () => {
  await ui.page.context().close();
  expect(ui.problems).toEqual([]);
});

async function idOf(kind: "artist" | "track" | "station", name: string): Promise<string> {
  return (await server.query(`query ($name: String) { found: ${kind}(name: $name) { id } }`, { name })).found
    .id;
}

async function visitAsEditor(path: string): Promise<void> {
  await ui.visit("/editorial");
  await ui.signIn(await server.token());
  await ui.heading("Editorial rules");
  await ui.visit(path);
}

it("goes from a search to a link's reasons, blocks its track, and undoes the block", async () => {
  const { page, link, section } = ui;
  await ui.visit("/");
  await ui.pick("Search", "Metallica", "METÁLICA");
  await ui.heading("Metallica");
  const artistPage = page.url();
  const recommended = await ui.namesIn("Recommended tracks");
  expect(recommended).toContain("Enter Sandman");

  await link("Why this link: Enter Sandman").click();
  await ui.heading("Metallica → Enter Sandman");
  const plot = section("Prior and posterior").locator("svg");
  for (const mark of ["Raw rate", "5% bound", "Threshold"]) await plot.getByText(mark).waitFor();
  expect(await section("Among its siblings").locator("[aria-current=true]").innerText()).toContain(
    "Enter Sandman",
  );

  await link("Block this track").click();
  await ui.signIn(await server.token("editor", "night desk"));
  await ui.apply("Rights expired");
  await page.goBack();
  await page.getByText("Why there is no link").waitFor();
  await page.goBack();
  await ui.heading("Metallica");
  expect(await ui.namesIn("Recommended tracks")).not.toContain("Enter Sandman");

  await link("Editorial").click();
  await link(/^Undo: .*Enter Sandman/).click();
  await ui.apply("Rights renewed");
  await link("Audit trail").click();
  await page.getByText("Rights renewed").waitFor();
  expect(await page.getByRole("listitem").allInnerTexts()).toEqual([
    expect.stringMatching(/Enter Sandman.*Rights renewed.*night desk.*Undone/s),
    expect.stringMatching(/Enter Sandman.*Rights expired.*night desk.*Made/s),
  ]);
  await ui.visit(artistPage);
  expect(await ui.namesIn("Recommended tracks")).toEqual(recommended);
});

it("shows markup in a name as text, and fits a phone, on every page", async () => {
  const { page } = ui;
  const [track, station, artist, { builds }] = await Promise.all([
    idOf("track", MARKUP),
    idOf("station", "Basement Signal"),
    idOf("artist", "Modest Mouse"),
    server.query("{ builds { id } }"),
  ]);
  await page.setViewportSize({ width: 360, height: 700 });
  await visitAsEditor("/editorial/promote");
  await ui.pick("Track or artist", MARKUP);
  await ui.pick("Only in lists seeded by", "Basement Signal");
  await ui.apply(MARKUP);
  for (const path of [
    `/search?text=${encodeURIComponent(MARKUP)}`,
    `/entity/${track}`,
    `/entity/${station}`,
    `/why?parent=${station}&child=${track}`,
    `/why?parent=${station}&child=${artist}`,
    `/why/recommendation?seed=${station}&item=${track}`,
    `/map?around=${track}`,
    `/workbench?seeds=${station}&maxPerArtist=9`,
    "/editorial",
    "/editorial/audit",
    `/builds/diff?from=${builds[1].id}&to=${builds[0].id}&cause=COUNTS`,
  ]) {
    await ui.visit(path);
    await page.getByRole("main").getByText(MARKUP).first().waitFor();
    expect(await page.locator("main img").count(), path).toBe(0);
    expect(await page.evaluate("document.documentElement.scrollWidth"), path).toBe(360);
  }
  const response = await page.goto("/builds");
  expect(response?.headers()["content-security-policy"]).toMatch(/^default-src 'self'(?!.*unsafe)/);
});

it("searches by keyboard, and tells a format from a genre of the same name", async () => {
  const { page } = ui;
  await ui.visit("/");
  await page.getByRole("combobox").fill("country");
  await page.keyboard.press("Enter");
  await page.getByRole("list", { name: "Results" }).waitFor();
  const results = await page.getByRole("listitem").allInnerTexts();
  expect(results.filter((text) => /^Country\s+(Format|Genre) · /.test(text))).toHaveLength(2);

  await page.getByRole("combobox", { name: "Search" }).fill("jolen");
  await page
    .getByRole("option", { name: /Jolene/ })
    .first()
    .waitFor();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await ui.heading("Jolene");
});

it("says why a link and a recommendation are missing", async () => {
  await ui.visit("/why");
  await ui.pick("From", "The Anvil");
  await ui.pick("To", "Jolene");
  await ui.page.getByText("Outside window").waitFor();
  await ui.link("A recommendation").click();
  await ui.pick("Seed", "Slayer");
  await ui.pick("Track or artist", "Jolene");
  await ui.page.getByText("Why it is not recommended").waitFor();
});

it("pans the map by dragging, and recentres it on a click and on Enter", async () => {
  const { page } = ui;
  await ui.visit(`/map?around=${await idOf("artist", "Metallica")}`);
  await page.getByText("a projection of rank 15").waitFor();
  const box = (await page.locator("canvas").boundingBox())!;
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const pointedAt = () => page.locator("[aria-live] .name").allInnerTexts();

  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + box.width / 4, y, { steps: 3 });
  await page.mouse.up();
  await page.mouse.move(0, 0);
  await page.mouse.move(x + box.width / 4, y);
  await expect.poll(pointedAt).toEqual(["Metallica"]);

  await page.keyboard.press("ArrowLeft");
  await expect.poll(pointedAt).not.toEqual(["Metallica"]);
  const [neighbour] = await pointedAt();
  await page.keyboard.press("Enter");
  await ui.heading(neighbour);

  // Spiral out from the centre until the pointer is over another dot.
  await page.mouse.move(0, 0);
  await expect.poll(pointedAt).toEqual([]);
  for (let turn = 0; (await page.locator("canvas.over-dot").count()) === 0; turn++) {
    await page.mouse.move(x + (40 + 3 * turn) * Math.cos(turn), y + (40 + 3 * turn) * Math.sin(turn));
  }
  await expect.poll(pointedAt).toHaveLength(1);
  const [target] = await pointedAt();
  await page.mouse.down();
  await page.mouse.up();
  await ui.heading(target);
  await page.getByLabel("Colour by").selectOption("Genre");
  expect(await page.getByRole("list", { name: "Legend" }).innerText()).toContain("Metal");
});

it("compares playlists by model and build, and copies a query that gives the same list", async () => {
  const { page, section } = ui;
  await visitAsEditor("/workbench");
  await ui.pick("Add a seed", "Basement Signal");
  await page.getByLabel("Tracks", { exact: true }).fill("25");
  await page.getByLabel("Most per artist").fill("9");
  await page.getByLabel("Compare two").check();
  await section("Playlist B").getByLabel("Model").selectOption("CMF");
  await section("Playlist B").getByLabel("Build").selectOption({ index: 2 });
  await ui.visit(page.url());
  const lists = [await ui.namesIn("Playlist A"), await ui.namesIn("Playlist B")];
  expect(lists.map((names) => [names.length, names.includes(MARKUP)])).toEqual([
    [25, true],
    [25, false],
  ]);

  await section("Playlist A").getByRole("button", { name: "Copy the GraphQL query" }).click();
  await ui.button("Copied").waitFor();
  const { playlist } = await server.query(await page.evaluate<string>("navigator.clipboard.readText()"));
  expect(playlist.items.map(({ track }: Json) => track.name)).toEqual(lists[0]);
});

it("says what is wrong with a token, an address or the connection", async () => {
  const { page } = ui;
  await ui.visit("/editorial");
  await ui.signIn("not-a-token");
  await page.getByRole("alert").getByText("That needs a valid token").waitFor();
  await ui.signIn(await server.token("listener"));
  await page.getByRole("alert").getByText("That needs the editor role").waitFor();
  for (const path of ["/entity/unknown", "/builds/unknown", "/map?around=unknown", "/unknown"]) {
    await ui.visit(path);
    await ui.heading("Nothing here");
  }
  await page.context().setOffline(true);
  await ui.link("Builds").click();
  await page.getByRole("alert").getByText("The server did not answer").waitFor();
  expect(ui.problems.splice(0)).toEqual([expect.stringContaining("ERR_INTERNET_DISCONNECTED")]);
  await page.context().setOffline(false);
  await ui.button("Try again").click();
  await page.getByRole("table").waitFor();
});

describe("an editor", () => {
  it("can apply only what was previewed, and is told what to put right", async () => {
    await visitAsEditor(
      `/editorial/pin?id=${await idOf("track", "Jolene")}&seed=${await idOf("artist", "Slayer")}`,
    );
    await ui.page.getByLabel("Place").fill("5000");
    await ui.preview("A surprise");
    await ui.page.getByRole("alert").waitFor();
    await ui.page.getByLabel("Place").fill("1");
    await ui.preview("A surprise");
    await ui.button("Apply").waitFor();
    await ui.page.getByLabel("Place").fill("2");
    expect(await ui.button("Apply").count()).toBe(0);
    await ui.page.getByLabel("Expires").fill("2099-01-01T12:00");
    await ui.apply("A surprise");
    await ui.link("See all rules").click();
    await ui.page.getByText("expires 1 Jan 2099, 12:00").waitFor();
    await ui.pick("Search", "Slayer");
    expect(await ui.section("Recommended tracks").getByRole("listitem").nth(1).innerText()).toMatch(
      /Jolene.*Pinned/s,
    );
  });

  it("makes every other kind of rule", async () => {
    const { page, pick } = ui;
    const fill = (label: string, text: string) => page.getByLabel(label, { exact: true }).fill(text);
    const forms: Record<string, (() => Promise<unknown>)[]> = {
      "Block a pair": [() => pick("From", "Pixies"), () => pick("To", "Creep")],
      "Add a link": [() => pick("From", "The Anvil"), () => pick("To", "Float On")],
      "Correct a name": [() => pick("What to rename", "Justice"), () => fill("Correct name", "Justice (FR)")],
      "Correct a genre": [() => pick("Artist", "Queen"), () => fill("Correct genre", "Pop")],
      "Correct performers": [() => pick("Track", "Dashboard"), () => pick("Performers", "The Shins")],
      Merge: [() => pick("The duplicate", "Megadeth"), () => pick("Merge it into", "Pantera")],
      Split: [
        () => pick("What was", "Modest Mouse"),
        () => page.getByLabel("Spelling").selectOption("MODEST MOUSE"),
      ],
      "Add a new artist": [() => fill("Name", "Test Pattern"), () => pick("Similar artists", "Pixies")],
      "Add a new single": [
        () => fill("Title", "First Light"),
        () => pick("Performers", "Test Pattern"),
        () => pick("Stations", "Left of the Dial"),
      ],
    };
    await visitAsEditor("/editorial");
    for (const [title, steps] of Object.entries(forms)) {
      await ui.link(title).click();
      for (const step of steps) await step();
      await ui.apply(title);
      await ui.link("See all rules").click();
    }
    const { rules } = await server.query(
      "{ rules { edges { node { reason summary } } } }",
      {},
      await server.token(),
    );
    expect(
      Object.fromEntries(rules.edges.map(({ node }: Json) => [node.reason, node.summary])),
    ).toMatchObject({
      "Block a pair": expect.stringMatching(/(?=.*Pixies).*Creep/),
      "Add a link": expect.stringMatching(/The Anvil.*Float On/),
      "Correct a name": expect.stringContaining("Justice (FR)"),
      "Correct a genre": expect.stringMatching(/(?=.*Queen).*Pop/),
      "Correct performers": expect.stringMatching(/(?=.*Dashboard).*The Shins/),
      Merge: expect.stringMatching(/Megadeth.*Pantera/),
      Split: expect.stringContaining("MODEST MOUSE"),
    });
    await pick("Search", "First Light");
    await ui.heading("First Light");
    expect(await page.locator("main header").innerText()).toMatch(/Provisional.*Test Pattern/s);
  });

  it("reads a build's report and diff, and rolls back", async () => {
    const { page, link, button } = ui;
    const { builds } = await server.query("{ builds { id } }");
    await ui.visit(`/builds/${builds[0].id}`);
    await page.getByText("Editors who have signed in also see the files").waitFor();
    await visitAsEditor("/builds");
    await link("What changed").click();
    await ui.section("By cause").getByText("Its own counts changed").waitFor();
    await ui.visit(`/builds/${builds[0].id}`);
    await page.getByText(/^\d+ files$/).click();
    expect(await page.getByRole("row", { name: /awkward\.csv/ }).innerText()).toMatch(
      /Spins\s+60\s+60\s+0\s+0\s+0/,
    );

    await ui.visit(`/builds/${builds[1].id}`);
    await button("Roll back to this build").click();
    await button("Serve this build").click();
    await page.getByText("Active", { exact: true }).waitFor();
    expect((await server.query("{ activeBuild { id } }")).activeBuild.id).toBe(builds[1].id);
  });
});
