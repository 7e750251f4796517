import { ReactFlowProvider } from "@xyflow/react";
import { createRoot } from "react-dom/client";
import { Canvas, replayModifiers } from "./Canvas";
import { onKeyDown } from "./commands";
import { Findings } from "./Findings";
import { listen } from "./host";
import { Inspector } from "./Inspector";
import { followCursor, receiveGraphs } from "./navigation";
import { Picker } from "./Picker";
import { useStore } from "./store";
import { Toolbar } from "./Toolbar";

function Notice() {
  const graph = useStore((state) => state.graph);
  if (graph?.readOnly) return <p className="banner">Read-only: {graph.readOnly}.</p>;
  if (graph?.nodes.length && !graph.tooLarge) return null;
  const advice = "Double-click, or press A, to add the first node. Then drag from its ports.";
  return <p className="notice muted">{graph ? (graph.tooLarge ?? advice) : "This file holds no board."}</p>;
}

createRoot(document.body.appendChild(document.createElement("main"))).render(
  <ReactFlowProvider>
    <Toolbar />
    <Notice />
    <div className="work">
      <Canvas />
      <Inspector />
    </div>
    <Findings />
    <Picker />
  </ReactFlowProvider>,
);

document.addEventListener("keydown", onKeyDown);
document.addEventListener("pointerdown", replayModifiers, { capture: true });
// The text's cursor is not followed while the graph has the focus, so its mark would go stale.
document.addEventListener("focusin", () => useStore.setState({ cursor: undefined }));
listen((update) => {
  switch (update.type) {
    case "graphs":
      receiveGraphs(update.uri, update.version, update.graphs);
      break;
    case "path":
      useStore.setState({ nodeRuns: update.nodeRuns });
      break;
    case "breakpoints":
      useStore.setState({ breakpoints: update.positions });
      break;
    case "cursor":
      followCursor(update.position);
  }
});
