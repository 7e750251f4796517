// A node, and a comment, as they are drawn.
import { Handle, Position, useUpdateNodeInternals, type NodeProps } from "@xyflow/react";
import { memo, useEffect, useRef, type CSSProperties, type MouseEvent } from "react";
import { breaksAt, contains } from "../../graphMessages";
import type { Callee, GraphNode, NodePort } from "../../protocol";
import { fits, handleId, worst, type Card, type Note, type Side } from "./cards";
import { run } from "./commands";
import { openCallee } from "./navigation";
import { isSought, useStore, type FlowNode } from "./store";
import { connect } from "./wiring";

const longestShape = 18;

const handleOn = {
  in: { type: "target", position: Position.Left },
  out: { type: "source", position: Position.Right },
} as const;

/** A click on a control of a card does not select the card. */
function only(action: () => unknown) {
  return (event: MouseEvent) => {
    event.stopPropagation();
    action();
  };
}

function CardView({ id, data }: NodeProps<FlowNode>) {
  const { nodeId, node, calls, rows, entries } = data.item as Card;
  const runState = useStore(({ nodeRuns, graph }) => {
    const nodeRun = nodeRuns.find((one) => one.graph === graph?.pointer && one.node === nodeId);
    return nodeRun?.state ?? (nodeRun?.last ? "visited" : undefined);
  });
  const isAtCursor = useStore(({ cursor }) => !!cursor && !!node && contains(node.range, cursor));
  const isMatch = useStore(({ sought }) => !!node && isSought(node, sought));
  const hasBreakpoint = useStore(({ breakpoints }) => !!node && breakpoints.some((position) => breaksAt(node.range, position)));

  // React Flow looks for a card's handles again only when its size changes.
  const updateHandles = useUpdateNodeInternals();
  const ports = JSON.stringify([calls.length, ...[rows.in, rows.out].map((side) => side.map(({ name }) => name))]);
  const measuredPorts = useRef(ports);
  useEffect(() => {
    if (measuredPorts.current !== ports) updateHandles(id);
    measuredPorts.current = ports;
  }, [updateHandles, id, ports]);

  const name = (node?.title || nodeId).slice(0, 200);
  const severity = node ? worst(node.findings) : "error";
  const classes = ["card", !node && "missing", isAtCursor && "at-cursor", isMatch && "match"].filter(Boolean).join(" ");
  return (
    <div className={classes} data-type={node?.type} data-run={runState} data-severity={severity}>
      <div className="entries">
        {entries.map(({ label, text }) => (
          <button key={label} className="entry nodrag" tabIndex={-1} title={`Run from ${label}`} onClick={only(() => run(label))}>
            ▶ {text}
          </button>
        ))}
      </div>
      {hasBreakpoint && <span className="breakpoint" title="Breakpoint" />}
      {severity && (
        <span className="badge" title={node?.findings.map(({ message }) => message).join("\n")}>
          {severity === "error" ? "×" : "!"}
        </span>
      )}
      <header title={node && `${node.title ?? ""}\n${nodeId} (${node.type})`.trim()}>
        <Handle {...handleOn.in} id={handleId("")} className="wake" title="Wakes the node, or brings it every port" />
        <div className="name" style={{ "--longest-word": Math.max(...name.split(/[\s-]/).map((word) => word.length)) } as CSSProperties}>
          {name}
        </div>
        <div className="detail">{node ? detailOf(node) : "no such node"}</div>
        <Handle {...handleOn.out} id={handleId("")} className="wake" title="Drag to wake another node" />
      </header>
      {node && calls.map((callee, index) => <CalleeRow key={index} callee={callee} caller={node} />)}
      {(["in", "out"] as const).flatMap((side) => rows[side].map((port) => <PortRow key={`${side} ${port.name}`} side={side} port={port} />))}
      <div className="row more">
        {(["in", "out"] as const).map((side) => (
          <Handle key={side} {...handleOn[side]} id={handleId()} className={side} title={`Another ${side}put: drag or click`} onClick={only(() => connect(side, nodeId))}>
            +
          </Handle>
        ))}
      </div>
    </div>
  );
}

function FramedCard(props: NodeProps<FlowNode>) {
  return (
    <div className="frame">
      <CardView {...props} />
    </div>
  );
}

function detailOf({ id, title, type }: GraphNode): string {
  if (!title || title === id) return type;
  // Breadboard's editor makes ids such as "input-4f2a", which say the type already.
  return id.startsWith(type) ? id : `${id} · ${type}`;
}

function CalleeRow({ callee, caller }: { callee: Callee; caller: GraphNode }) {
  const title = callee.location ? `Open ${callee.name}` : callee.name;
  return (
    <div className="row">
      <button className="callee link nodrag" tabIndex={-1} disabled={!callee.location} title={title} aria-label={title} onClick={only(() => openCallee(callee, caller))}>
        ↳ {callee.name.replace(/.*\/(?=.)/, "")}
      </button>
    </div>
  );
}

function PortRow({ side, port }: { side: Side; port: NodePort }) {
  const isDimmed = useStore(({ dragged }) => !!dragged && (dragged.side === side ? dragged.port !== port : !fits(port, dragged.port)));
  const title = [`${port.name}: ${port.shape}${port.required ? ", required" : ""}`, port.doc].filter(Boolean).join("\n");
  return (
    <div className={`row port ${side}${isDimmed ? " dimmed" : ""}`} data-kind={port.kinds?.length === 1 ? port.kinds[0] : undefined} title={title}>
      <Handle {...handleOn[side]} id={handleId(port.name)}>
        <span>{port.name}</span>
      </Handle>
      <span className="shape">{briefShape(port)}</span>
    </div>
  );
}

/** The tooltip has the whole shape. */
function briefShape({ shape, kinds = [] }: NodePort): string {
  if (shape === "any") return "";
  return [shape, kinds.join(" or ")].find((text) => text.length <= longestShape) ?? "";
}

function NoteView({ data }: NodeProps<FlowNode>) {
  const { comment, lines } = data.item as Note;
  return (
    <div className="note" title={comment.text}>
      <div style={{ WebkitLineClamp: lines }}>{comment.text.trimEnd()}</div>
    </div>
  );
}

/** A card is not drawn again for being moved. */
const isUnchanged = (a: NodeProps<FlowNode>, b: NodeProps<FlowNode>) => a.data === b.data;

export const nodeTypes = { card: memo(FramedCard, isUnchanged), note: memo(NoteView, isUnchanged) };
