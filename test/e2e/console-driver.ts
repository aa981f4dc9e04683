import type { Browser, Locator, Page } from "playwright-core";

/** One browser tab on the console. Its `problems` are whatever a page must never do. */
export async function openConsole(browser: Browser, url: string) {
  const context = await browser.newContext({
    baseURL: url,
    reducedMotion: "reduce",
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const page = await context.newPage();
  page.setDefaultTimeout(20_000);
  const problems: string[] = [];
  // Chromium reports each breach of the content security policy as a console error.
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("dialog", (dialog) => {
    problems.push(`Dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  page.on(
    "request",
    (request) => request.url().startsWith(url) || problems.push(`Request: ${request.url()}`),
  );

  const link = (name: string | RegExp, within: Page | Locator = page) =>
    within.getByRole("link", { name, exact: true });
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const section = (name: string) => page.getByRole("region", { name, exact: true });
  const heading = (name: string) => page.getByRole("heading", { name, level: 1 }).waitFor();

  async function visit(path: string) {
    await page.goto(path);
    await page.locator("main:has(h1):not(:has(.loading))").waitFor();
  }

  /** Types into a search box, and clicks the suggestion with that name. */
  async function pick(label: string, name: string, typed = name) {
    await page.getByRole("combobox", { name: label }).fill(typed);
    await page.getByRole("option").getByText(name, { exact: true }).first().click();
    await page.locator("[role=option]").first().waitFor({ state: "detached" });
  }

  async function signIn(token: string) {
    await page.getByLabel("Token").fill(token);
    await button("Sign in").click();
  }

  async function preview(reason: string) {
    await page.getByLabel("Reason").fill(reason);
    await button("Preview").click();
  }

  async function apply(reason: string) {
    await preview(reason);
    await button("Apply").click();
    await section("Done").waitFor();
  }

  /** The names that a section lists. */
  async function namesIn(title: string) {
    await section(title).getByRole("listitem").first().waitFor();
    return section(title).locator("li .name").allInnerTexts();
  }

  return { page, problems, link, button, section, heading, visit, pick, signIn, preview, apply, namesIn };
}

export type Console = Awaited<ReturnType<typeof openConsole>>;
