import { useState } from "react";
import type { Graph } from "../../protocol";
import { openMenu } from "./commands";
import { addNode, tidyUp } from "./editing";
import { saved } from "./host";
import { goBack, goToNode, show, showNode } from "./navigation";
import { isSought, useStore } from "./store";
import * as view from "./view";

export function Toolbar() {
  const graphs = useStore((state) => state.graphs);
  const graph = useStore((state) => state.graph);
  useStore((state) => state.showing); // The way back changes with it.
  const caller = saved.callers?.at(-1);
  const cannotEdit = !graph || !!graph.readOnly || !!graph.tooLarge;
  const depthOf = (one?: Graph) => one?.pointer.split("/").length ?? 0;
  return (
    <header className="toolbar">
      {caller && (
        <button className="back" title={`Back to ${caller.title} (B)`} onClick={goBack}>
          ← {caller.title}
        </button>
      )}
      {graphs.length > 1 && (
        <select aria-label="Graph" title={graph?.title} value={graph?.pointer} onChange={({ target }) => show(graphs.find(({ pointer }) => pointer === target.value))}>
          {graphs.map((one, index) => (
            <option key={index} value={one.pointer}>
              {depthOf(one) > depthOf(graphs[0]) && one !== graph && "\u2003"}
              {one.title}
            </option>
          ))}
        </select>
      )}
      <button className="primary" title="Add a node (A)" disabled={cannotEdit} onClick={() => void addNode()}>
        Add node
      </button>
      <Search />
      <button title="Lay the graph out anew (T)" disabled={cannotEdit} onClick={() => void tidyUp()}>
        Tidy
      </button>
      <button title="Show the whole graph (0)" onClick={view.fit}>
        Fit
      </button>
      <button title="All commands, with their keys (?)" aria-label="Commands" onClick={() => void openMenu()}>
        …
      </button>
    </header>
  );
}

/** Finds the nodes of a file by title, id or type. Enter goes to the next, Shift+Enter to the one before, and Escape selects it. */
function Search() {
  const [found, setFound] = useState({ index: 0, count: 0, id: "", first: "" });
  const sought = useStore((state) => state.sought);

  /** `first` is the pointer of the graph that was shown when the search began. */
  function go(index: number, first: string) {
    const { graphs, sought } = useStore.getState();
    const ordered = graphs.toSorted((a, b) => Number(b.pointer === first) - Number(a.pointer === first));
    const matches = ordered.flatMap((graph) => graph.nodes.filter((node) => isSought(node, sought)).map(({ id }) => ({ graph, id })));
    index = (index + matches.length) % (matches.length || 1);
    const match = matches[index];
    setFound({ index, count: matches.length, id: match?.id ?? "", first });
    if (!match) return;
    show(match.graph);
    showNode(match.id);
  }

  return (
    <span className="search">
      <input
        type="search"
        placeholder="Find a node"
        aria-label="Find a node by title, id or type"
        onChange={({ target }) => {
          useStore.setState({ sought: target.value.trim().toLowerCase() });
          go(0, useStore.getState().graph?.pointer ?? "");
        }}
        onKeyDown={({ key, shiftKey }) => {
          if (key === "Enter") go(found.index + (shiftKey ? -1 : 1), found.first);
          if (key === "Escape") goToNode(found.id);
        }}
      />
      <span className="muted" role="status">
        {sought && (found.count > 0 ? `${found.index + 1} of ${found.count}` : "none")}
      </span>
    </span>
  );
}
