import { dot } from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { expect, it } from "vitest";
import { reportPage } from "../../src/text/report-page.js";

it("writes users' text as text everywhere on the page", () => {
  const text = `</title><script>alert("x")</script> & <img src=x>`;
  const plot = { x: { label: text }, marks: [dot([{ name: text, value: 1 }], { x: "value", y: "name" })] };
  const html = reportPage(text, [
    { heading: text },
    { text },
    { table: { head: [text], rows: [[text]] } },
    { plot, caption: text },
  ]);
  const { document } = parseHTML(html);
  expect(document.querySelectorAll("script, img")).toHaveLength(0);
  for (const tag of ["h1", "h2", "p", "th", "td", "figcaption"])
    expect(document.querySelector(tag)!.textContent).toBe(text);
  expect(document.querySelectorAll("svg circle")).toHaveLength(1);
});
