import type { Graph, GraphNode } from "../../protocol";
import { html } from "../dom";

export interface Match {
  graph: Graph;
  node: GraphNode;
}

/** A box that finds the nodes of a file by title, id or type. Enter goes to the next, Shift+Enter to the one before. */
export class Search {
  private readonly box = html("input", { type: "search", placeholder: "Find a node", "aria-label": "Find a node by title, id or type" });
  private readonly count = html("span", { class: "count muted", role: "status" });
  readonly element = html("span", { class: "search" }, this.box, this.count);
  private index = 0;

  /** `graphs` gives those to search, the one on the screen first. */
  constructor(
    private readonly graphs: () => Graph[],
    private readonly show: (match?: Match) => void,
  ) {
    let order: string[] = [];
    const go = (index: number) => {
      const matches = this.matches().sort((a, b) => order.indexOf(a.graph.pointer) - order.indexOf(b.graph.pointer));
      this.index = (index + matches.length) % (matches.length || 1);
      this.count.textContent = this.box.value && (matches.length > 0 ? `${this.index + 1} of ${matches.length}` : "none");
      this.show(matches[this.index]);
    };
    this.box.addEventListener("input", () => {
      order = this.graphs().map(({ pointer }) => pointer);
      go(0);
    });
    this.box.addEventListener("keydown", ({ key, shiftKey }) => {
      if (key === "Enter") go(this.index + (shiftKey ? -1 : 1));
    });
  }

  finds({ id, title = "", type }: GraphNode): boolean {
    const words = this.box.value.trim().toLowerCase();
    return words !== "" && [id, title, type].some((text) => text.toLowerCase().includes(words));
  }

  private matches(): Match[] {
    return this.graphs().flatMap((graph) => graph.nodes.filter((node) => this.finds(node)).map((node) => ({ graph, node })));
  }
}
