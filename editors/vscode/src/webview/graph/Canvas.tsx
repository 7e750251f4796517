// The drawing. Dragging, selecting, panning and zooming are React Flow's; this turns their ends into gestures.
import { Background, MiniMap, ReactFlow, SelectionMode, useViewportStore, type OnConnectEnd, type OnConnectStart, type ReactFlowProps } from "@xyflow/react";
import { useEffect, useRef, type MouseEvent } from "react";
import { flushSync } from "react-dom";
import type { Range } from "vscode-languageclient";
import { nodeTypes } from "./Card";
import { portOfHandle } from "./cards";
import { openMenu } from "./commands";
import { addNode, writeMoves } from "./editing";
import { ask } from "./host";
import { boundsOf } from "./layout";
import { openCallee } from "./navigation";
import { pending, select, useStore, type FlowEdge, type FlowNode } from "./store";
import * as view from "./view";
import { DraggedWire, edgeTypes } from "./WireLine";
import { endOf, join, joinNew, portAt, type End } from "./wiring";

/** Below this zoom, a card shows only its name, in larger letters. */
const farZoom = 0.55;
/** Arrow keys that follow each other within this time make one edit. */
const keyPauseMs = 400;
const doubleClickMs = 300;

let moveTimer: number | undefined;
/** The wire whose end is being dragged. */
let moved: FlowEdge["data"] | undefined;

function cardAt(id?: string | null) {
  const item = useStore.getState().nodes.find((node) => node.id === id)?.data.item;
  return item?.kind === "card" ? item : undefined;
}

function endAt(nodeId: string | null, handle: string | null | undefined, type: string | null): End {
  return { side: type === "source" ? "out" : "in", node: cardAt(nodeId)?.nodeId ?? "", port: handle ? portOfHandle(handle) : undefined };
}

const startWire: OnConnectStart = (_, { nodeId, handleId, handleType }) => {
  const end = endAt(nodeId, handleId, handleType);
  useStore.setState({ dragged: { side: end.side, port: portAt(end) } });
};

/** A wire may be dropped on a port, on a card, whose port is then asked for, or on nothing. */
const dropWire: OnConnectEnd = (event, { fromHandle, toHandle, isValid }) => {
  const old = moved;
  moved = undefined;
  useStore.setState({ dragged: undefined });
  const { clientX: x = 0, clientY: y = 0 } = ("changedTouches" in event ? event.changedTouches[0] : event) ?? {};
  if (!fromHandle) return;
  const from = endAt(fromHandle.nodeId, fromHandle.id, fromHandle.type);
  const under = document.elementFromPoint(x, y);
  const card = cardAt(under?.closest<HTMLElement>(".react-flow__node")?.dataset.id);
  if (isValid && toHandle) {
    void join(old ? endOf(old.wire, from.side) : from, endAt(toHandle.nodeId, toHandle.id, toHandle.type), old);
  } else if (card && card.nodeId !== from.node) {
    void join(from, { side: from.side === "in" ? "out" : "in", node: card.nodeId }, old);
  } else if (!card && !old && under?.closest(".canvas")) {
    const spot = view.pointAt({ x, y });
    void joinNew(from, { x: from.side === "out" ? spot.x : spot.x - (cardAt(fromHandle.nodeId)?.width ?? 0), y: spot.y - 46 });
  }
};

function showMenu(event: MouseEvent | globalThis.MouseEvent, on?: FlowNode | FlowEdge): void {
  event.preventDefault();
  if (!on?.selected) select(on ? [on.id] : []);
  void openMenu({ x: event.clientX, y: event.clientY });
}

function pointAt(range: Range, node: string): void {
  void ask("point", range, useStore.getState().graph?.pointer ?? "", node);
  if (document.querySelector(".inspector")) return;
  useStore.setState({ isClicking: true });
  setTimeout(() => useStore.setState({ isClicking: false }), doubleClickMs);
}

const handlers: ReactFlowProps<FlowNode, FlowEdge> = {
  onInit: view.adopt,
  onMoveStart: (event) => event && view.touch(),
  onNodesChange(changes) {
    useStore.setState(({ nodes }) => ({ nodes: changes.applyTo(nodes) }));
    if (changes.getByType("select").length > 0) view.touch();
    for (const { id, position, dragging } of changes.getByType("position")) {
      if (dragging || !position) continue;
      pending.moves.set(id, position);
      clearTimeout(moveTimer);
      moveTimer = setTimeout(() => void writeMoves(), keyPauseMs);
    }
  },
  onNodeDragStop() {
    clearTimeout(moveTimer);
    void writeMoves();
  },
  onEdgesChange: (changes) => useStore.setState(({ edges }) => ({ edges: changes.applyTo(edges) })),
  onConnectStart: startWire,
  onConnectEnd: dropWire,
  onReconnectStart: (_, edge) => (moved = edge.data),
  // Without this handler a wire's ends cannot be dragged. onConnectEnd does its work.
  onReconnect: () => undefined,
  onNodeClick(_, { id }) {
    const node = cardAt(id)?.node;
    if (node) pointAt(node.selection, node.id);
  },
  onEdgeClick: (_, { data: { wire } }) => pointAt(wire.range, wire.from),
  onNodeDoubleClick(_, { data: { item } }) {
    const node = item.kind === "card" ? item.node : undefined;
    const callee = node?.calls?.find(({ location }) => location);
    const range = item.kind === "note" ? item.comment.range : node?.selection;
    if (node && callee) openCallee(callee, node);
    else if (range) void ask("reveal", range);
  },
  onEdgeDoubleClick: (_, { data: { wire } }) => void ask("reveal", wire.range),
  onNodeContextMenu: showMenu,
  onEdgeContextMenu: showMenu,
  onSelectionContextMenu: (event, [first]) => showMenu(event, first),
  onPaneContextMenu: (event) => showMenu(event),
};

function addAtPointer({ target, clientX: x, clientY: y }: MouseEvent): void {
  if ((target as Element).matches(".react-flow__pane") && !useStore.getState().graph?.readOnly) void addNode(view.pointAt({ x, y }));
}

/** React Flow learns of a modifier from its keydown, which the page misses while the focus is elsewhere. It must know before it sees this press. */
export function replayModifiers(event: PointerEvent): void {
  const { shiftKey, ctrlKey, metaKey } = event;
  for (const key of ["Shift", "Control", "Meta"].filter((one) => event.getModifierState(one))) {
    flushSync(() => window.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, ctrlKey, metaKey, repeat: true })));
  }
}

export function Canvas() {
  const nodes = useStore((state) => state.nodes);
  const edges = useStore((state) => state.edges);
  const showing = useStore((state) => state.showing);
  const canEdit = useStore(({ graph }) => !graph?.readOnly);
  const isFar = useViewportStore(({ transform }) => transform[2] < farZoom);
  const bounds = boundsOf(useStore((state) => state.cardRects));
  const isMostlyHidden = useViewportStore(({ transform: [, , zoom], width, height }) => bounds.width * zoom > 1.5 * width || bounds.height * zoom > 1.5 * height);
  const element = useRef<HTMLDivElement>(null);
  useEffect(view.open, [showing]);
  useEffect(() => {
    const observer = new ResizeObserver(view.resized);
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);

  return (
    <div className={isFar ? "canvas far" : "canvas"} ref={element} tabIndex={0} aria-label="The graph. Press ? for its commands" onDoubleClick={addAtPointer}>
      <ReactFlow
        {...handlers}
        nodes={nodes}
        edges={edges}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        connectionLineComponent={DraggedWire}
        nodesDraggable={canEdit}
        nodesConnectable={canEdit}
        edgesReconnectable={canEdit}
        selectNodesOnDrag={false}
        selectionMode={SelectionMode.Partial}
        connectOnClick={false}
        deleteKeyCode={null}
        zoomOnDoubleClick={false}
        panOnScroll
        elevateEdgesOnSelect
        minZoom={view.minZoom}
        nodeDragThreshold={3}
      >
        <Background gap={24} />
        {isMostlyHidden && <MiniMap pannable ariaLabel="Map of the graph" style={{ width: 130, height: 70 }} />}
      </ReactFlow>
    </div>
  );
}
