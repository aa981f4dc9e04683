import { plot, type PlotOptions } from "@observablehq/plot";
import { parseHTML } from "linkedom";

/** Every string is written as text, never as markup. */
export type Block =
  | { heading: string }
  | { text: string }
  | { table: { head: string[]; rows: string[][] } }
  | { plot: PlotOptions; caption: string };

const STYLE = `
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1b1a; background: #fff; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; font-size: 0.9rem; font-variant-numeric: tabular-nums; margin: 1rem 0 }
th, td { padding: 0.3rem 0.7rem; border-bottom: 1px solid #ddd; text-align: right }
th:first-child, td:first-child { text-align: left }
figure { margin: 1.5rem 0 }
figcaption { color: #555; font-size: 0.9rem }`;

/** A page that stands alone: its plots are inline SVG, and it has no script. */
export function reportPage(title: string, blocks: readonly Block[]): string {
  const { document } = parseHTML(
    `<!doctype html><html lang="en"><head><meta charset="utf-8">` +
      `<meta name="viewport" content="width=device-width"><style>${STYLE}</style></head><body></body></html>`,
  );

  const element = (tag: string, ...children: (object | string)[]): object => {
    const node = document.createElement(tag);
    node.append(...children);
    return node;
  };
  const row = (tag: string, cells: string[]): object =>
    element("tr", ...cells.map((cell) => element(tag, cell)));
  const render = (block: Block): object => {
    if ("heading" in block) return element("h2", block.heading);
    if ("text" in block) return element("p", block.text);
    if ("table" in block) {
      const { head, rows } = block.table;
      return element(
        "table",
        element("thead", row("th", head)),
        element("tbody", ...rows.map((cells) => row("td", cells))),
      );
    }
    const drawn = plot({ ariaLabel: block.caption, style: { fontSize: "12px" }, ...block.plot, document });
    return element("figure", drawn, element("figcaption", block.caption));
  };
  // linkedom writes a title's text unescaped, so it gets none of the characters of markup.
  document.head.append(element("title", title.replaceAll(/[<>&]/g, " ")));
  document.body.append(element("h1", title), ...blocks.map(render));
  return document.toString();
}
