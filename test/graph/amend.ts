import { GraphEditor } from "../../src/graph/editor.js";
import type { Graph } from "../../src/graph/graph.js";

export type Changes = (editor: GraphEditor) => unknown;

export function amend(graph: Graph, changes: Changes = () => {}): Graph {
  const editor = new GraphEditor(graph);
  changes(editor);
  return editor.finish();
}

export function addLink(editor: GraphEditor, parent: number, child: number, strength = 0.5): void {
  editor.link({ parent, child, strength, origin: "link" });
}

/** Adds the track with the key `new`, beside its artist. */
export function addSingle(editor: GraphEditor, name: string, artist: number): number {
  const track = editor.add({ kind: "Track", key: "new", name }, [{ entity: artist, weight: 1 }], 3);
  editor.credit(track, [artist]);
  return track;
}
