import type { At } from "./protocol";

/** The pointer of the graph that holds the node. Unlike the node's own, it survives edits that reorder the nodes. */
export function graphOf(at: At): string | undefined {
  return at.pointer?.replace(/\/nodes\/\d+$/, "");
}
