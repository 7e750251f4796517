// The gestures on wires. Whatever the mouse leaves open is asked for, so the keyboard needs only to leave everything open.
import type { NodePort, Point, Wire } from "../../protocol";
import { describeWire, fits, unlistedPort, type Side } from "./cards";
import { addNode, edit, pickType, spotBesideSelection } from "./editing";
import { pick, type Choice } from "./Picker";
import { nodeNamed, rectOfNode, select, useStore, type FlowEdge } from "./store";
import * as view from "./view";

/** One end of a wire. Its port is "" for none, and undefined where that is still to be asked. */
export interface End {
  side: Side;
  node: string;
  port?: string;
}

type Placed = FlowEdge["data"];

function portsOn({ side, node }: End): NodePort[] {
  const ports = nodeNamed(node)?.ports;
  return (side === "in" ? ports?.inputs : ports?.outputs) ?? [];
}

export function portAt(end: End): NodePort | undefined {
  return end.port ? (portsOn(end).find(({ name }) => name === end.port) ?? unlistedPort(end.port)) : undefined;
}

function carriesOne(port?: string): port is string {
  return !!port && port !== "*";
}

/** Asks for the port of an end. Those that cannot fit the other end's come last, dimmed. */
function pickPort(end: End, other?: End): Promise<string | undefined> {
  const ports = nodeNamed(end.node)?.ports;
  const isOpen = !ports || (end.side === "in" ? ports.takesAny : ports.givesAny);
  const otherPort = other && portAt(other);
  const choiceOf = (port: NodePort): Choice<string> => ({ label: port.name, detail: port.shape, value: port.name, isDimmed: !fits(port, otherPort) });
  // A port that holds code or a schema is seldom wired.
  const [usual = [], rare = []] = [false, true].map((isRare) => portsOn(end).filter((port) => !!port.holds === isRare).map(choiceOf));
  const namesake = other?.port === "$error" ? "error" : other?.port;
  const choices = [...usual, ...rare];
  if (isOpen && carriesOne(namesake) && !choices.some(({ value }) => value === namesake)) {
    choices.splice(usual.length, 0, { label: namesake, detail: "a new port", value: namesake });
  }
  if (end.side === "out") {
    choices.push(choiceOf(unlistedPort("$error")), choiceOf(unlistedPort("*")), { label: "(no port)", detail: "only wakes the target", value: "" });
  }
  const rank = ({ isDimmed, value }: Choice<string>) => (isDimmed ? 2 : Number(value !== namesake));
  const title = `${end.side === "in" ? "To" : "From"} which port of ${end.node}?${isOpen ? " Choose or type a name" : ""}`;
  return pick({ title, choices: choices.sort((a, b) => rank(a) - rank(b)), other: isOpen ? (text) => text : undefined });
}

/** Makes a wire between two ends, or moves an existing one there. */
export async function join(a: End, b: End, moved?: Placed): Promise<void> {
  const [source, target] = a.side === "out" ? [a, b] : [b, a];
  // A header stands for no port only if the other end names none either.
  const out = source.port === undefined || (source.port === "" && carriesOne(target.port)) ? await pickPort(source, target) : source.port;
  if (out === undefined) return;
  let into: string | undefined = "";
  if (carriesOne(out)) into = carriesOne(target.port) ? target.port : await pickPort(target, { ...source, port: out });
  if (into === undefined) return;
  const wire = { from: source.node, out, to: target.node, in: into };
  await (moved ? change(moved, wire) : edit({ kind: "connect", wire }));
}

function looseWire({ side, node, port }: End): Wire {
  return side === "out" ? { from: node, out: port, to: "" } : { from: "", to: node, in: port };
}

/** Offers the nodes that fit a wire from this end, and adds the chosen one. */
export async function joinNew(end: End, spot: Point): Promise<void> {
  const port = end.port ?? (await pickPort(end));
  if (port !== undefined) await addNode(spot, looseWire({ ...end, port }));
}

function nodeChoices(): Choice<string>[] {
  return useStore.getState().graph?.nodes.map(({ id, title, type }) => ({ label: id, detail: [title, type].filter(Boolean).join(" · "), value: id })) ?? [];
}

/** Asks for all of a wire that starts or ends at a node. */
export async function connect(side: Side, node: string): Promise<void> {
  const port = await pickPort({ side, node });
  if (port === undefined) return;
  const choices: Choice<string | null>[] = [{ label: "A new node…", value: null }, ...nodeChoices()];
  const other = await pick({ title: side === "out" ? "To which node?" : "From which node?", choices });
  if (other === null) await joinNew({ side, node, port }, spotBesideSelection());
  else if (other !== undefined) await join({ side, node, port }, { side: side === "out" ? "in" : "out", node: other });
}

export async function selectWire(node: string): Promise<void> {
  const own = useStore.getState().edges.filter(({ data: { wire } }) => wire.from === node || wire.to === node);
  const id = await pick({ title: "Which wire?", choices: own.map(({ id, data }) => ({ label: describeWire(data.wire), value: id })) });
  if (id === undefined) return;
  select([id]);
  view.focus(id);
}

export function endOf({ from, out = "", to, in: into = "" }: Wire, side: Side): End {
  return side === "out" ? { side, node: from, port: out } : { side, node: to, port: into };
}

/** Asks where one end of a wire should go. */
export async function moveEnd(moved: Placed, side: Side): Promise<void> {
  const node = await pick({ title: side === "in" ? "To which node?" : "From which node?", choices: nodeChoices() });
  if (node !== undefined) await join(endOf(moved.wire, side === "in" ? "out" : "in"), { side, node }, moved);
}

export async function change({ wire: { from, out, to, in: into, optional, constant }, index }: Placed, changes: Partial<Wire>): Promise<void> {
  await edit({ kind: "rewire", wires: [index], wire: { from, out, to, in: into, optional, constant, ...changes } });
}

export async function insertNode({ wire, index }: Placed): Promise<void> {
  const chosen = await pickType(looseWire(endOf(wire, "out")));
  const [from, to] = [rectOfNode(wire.from), rectOfNode(wire.to)];
  if (chosen && from && to) await edit({ kind: "insert", wires: [index], ...chosen }, { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 });
}
