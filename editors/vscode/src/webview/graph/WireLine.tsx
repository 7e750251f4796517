import { BaseEdge, getBezierPath, getSmoothStepPath, Position, type ConnectionLineComponentProps, type EdgeProps } from "@xyflow/react";
import { contains } from "../../graphMessages";
import { describeWire, worst } from "./cards";
import type { Rect } from "./layout";
import { curveAround, lane } from "./routes";
import { useStore, type FlowEdge, type FlowNode } from "./store";

/** Wires that take the same way are spread over lanes. */
const laneCount = 4;
const laneGap = 4;
/** How far a wire that leads back goes on before it turns. */
const turnRoom = 16;

function WireLine(props: EdgeProps<FlowEdge>) {
  const { wire } = props.data;
  const isAtCursor = useStore(({ cursor }) => !!cursor && contains(wire.range, cursor));
  // A wire counts as taken if its target was visited after its source.
  const isTaken = useStore(({ nodeRuns, graph }) => {
    const [source, target] = [wire.from, wire.to].map((id) => nodeRuns.find((one) => one.graph === graph?.pointer && one.node === id));
    return !!source?.first && source.first < (target?.last ?? 0);
  });
  const cards = useStore((state) => state.cardRects);
  const classes = ["line", wire.optional && "optional", !wire.out && "wakes", isTaken && "taken", isAtCursor && "at-cursor"].filter(Boolean).join(" ");
  return (
    <g className={classes} data-severity={worst(wire.findings)}>
      <title>{[describeWire(wire), ...wire.findings.map(({ message }) => message)].join("\n")}</title>
      <BaseEdge path={pathOf(props, cards)} interactionWidth={14} />
      {wire.constant && <rect className="head" x={props.targetX - 20} y={props.targetY - 4} width={8} height={8} />}
      <path className="head" d={`M${props.targetX - 4} ${props.targetY}l-7 -3.5v7z`} />
    </g>
  );
}

function pathOf(props: EdgeProps<FlowEdge>, cards: Rect[]): string {
  const from = { x: props.sourceX, y: props.sourceY };
  const to = { x: props.targetX, y: props.targetY };
  const shift = (props.data.index % laneCount) * laneGap;
  if (to.x > from.x) return `M${from.x} ${from.y}${curveAround(from, to, cards, shift)}`;
  const offset = turnRoom + shift;
  const centerY = lane(to.x - offset, from.x + offset, (from.y + to.y) / 2, cards, shift);
  return getSmoothStepPath({ ...props, offset, centerY, borderRadius: 12 })[0];
}

/** React Flow would draw it between the middles of handles, which here are across the ports' names. */
export function DraggedWire({ fromX, fromY, fromPosition, fromHandle, toX, toY, toPosition, toHandle }: ConnectionLineComponentProps<FlowNode>) {
  const outwards = fromPosition === Position.Right ? 0.5 : -0.5;
  const source = { sourceX: fromX + outwards * fromHandle.width, sourceY: fromY, sourcePosition: fromPosition };
  const [path] = getBezierPath({ ...source, targetX: toX - outwards * (toHandle?.width ?? 0), targetY: toY, targetPosition: toPosition });
  return <path className="react-flow__connection-path" d={path} />;
}

export const edgeTypes = { wire: WireLine };
