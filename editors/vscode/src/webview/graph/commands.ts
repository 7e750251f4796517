// Everything that can be done in the graph. The keys and the menu both follow from this list.
import type { GraphNode, Point } from "../../protocol";
import * as editing from "./editing";
import { ask, saved } from "./host";
import { goBack, openCallee } from "./navigation";
import { pick } from "./Picker";
import { select, selectedNodes, selectedWires, useStore } from "./store";
import * as view from "./view";
import * as wiring from "./wiring";

interface Command {
  title: string;
  /** As `keyName` gives them. The menu shows the first. */
  keys: string[];
  run: () => unknown;
}

/** The commands that apply to the selection. New nodes go to `spot`. */
function commands(spot?: Point): Command[] {
  const { graph, nodes: drawn } = useStore.getState();
  const [nodes, wires] = [selectedNodes(), selectedWires()];
  const count = nodes.length + wires.length;
  const [node, wire] = count === 1 ? [nodes[0], wires[0]] : [];
  const canEdit = !!graph && !graph.readOnly && !graph.tooLarge;
  const fixable = (count > 0 ? [...nodes, ...wires.map((one) => one.wire)] : graph ? [graph] : []).flatMap(({ findings }) => findings.filter(({ fixes }) => fixes));
  const callee = node?.calls?.find(({ location }) => location);
  const [entry] = node?.entries ?? [];
  const range = node?.selection ?? wire?.wire.range;

  const list: Command[] = [];
  const add = (title: string, keys: string, run: Command["run"]) => list.push({ title, keys: keys.split(" "), run });
  if (canEdit && fixable.length > 0) add("Quick fix…", "Ctrl+.", () => editing.pickFix(fixable));
  if (node && entry) {
    add("Run from here", "R", () => run(entry.label));
    add("Debug from here", "D", () => run(entry.label, true));
  }
  if (node && callee) add("Open what it calls", "O", () => openCallee(callee, node));
  if (canEdit && node) {
    add("Configure", "E", () => document.querySelector<HTMLElement>(".inspector :is(input, select, textarea)")?.focus());
    add("Connect…", "C", () => wiring.connect("out", node.id));
    add("Rename…", "F2", () => editing.rename(node));
    add("Set or clear a start tag…", "S", () => editing.toggleStart(node));
  }
  if (node) add("Select one of its wires…", "W", () => wiring.selectWire(node.id));
  if (node) add("Toggle breakpoint", "F9", () => toggleBreakpoint(node));
  if (canEdit && wire) {
    add("Insert a node…", "I", () => wiring.insertNode(wire));
    add("Move its end…", "M", () => wiring.moveEnd(wire, "in"));
    add("Move its start…", "Shift+M", () => wiring.moveEnd(wire, "out"));
    add(wire.wire.optional ? "Make it required" : "Make it optional", "O", () => wiring.change(wire, { optional: !wire.wire.optional }));
    add(wire.wire.constant ? "Make it not constant" : "Make it constant", "K", () => wiring.change(wire, { constant: !wire.wire.constant }));
  }
  if (range) add("Go to the text", "G", () => ask("reveal", range));
  if (canEdit && nodes.length > 0) {
    add("Extract into a subgraph…", "X", editing.extract);
    add("Duplicate", "Ctrl+D", editing.duplicate);
    add("Copy", "Ctrl+C", editing.copy);
    add("Cut", "Ctrl+X", editing.cut);
  }
  if (canEdit && count > 0) add("Delete", "Delete Backspace", editing.remove);
  if (canEdit) {
    add("Add a node…", "A", () => editing.addNode(spot));
    add("Paste", "Ctrl+V", () => editing.paste(spot));
    add("Tidy", "T", editing.tidyUp);
  }
  if (saved.callers?.length) add("Back to the caller", "B", goBack);
  add("Undo", "Ctrl+Z", () => history("undo"));
  add("Redo", "Ctrl+Shift+Z Ctrl+Y", () => history("redo"));
  add("Save", "Ctrl+S", () => ask("save"));
  add("Select all", "Ctrl+A", () => select(drawn.map(({ id }) => id)));
  add("Find a node", "Ctrl+F /", () => document.querySelector<HTMLElement>(".search input")?.focus());
  add("Show the whole graph", "0", view.fit);
  add("Zoom in", "+ =", () => view.zoom(1));
  add("Zoom out", "-", () => view.zoom(-1));
  return list;
}

/** The text's editor takes the focus for this, so it is put back. */
async function history(step: "undo" | "redo"): Promise<void> {
  view.touch();
  await ask("history", step);
  view.fitIfLost(); // Undoing Tidy can take every card out of sight.
  view.focus(useStore.getState().nodes.find(({ selected }) => selected)?.id);
}

export function run(label: string, debug = false): void {
  void ask("run", useStore.getState().graph?.pointer ?? "", label, debug);
}

function toggleBreakpoint(node: GraphNode): void {
  const { line } = node.selection.start;
  const sharesLine = useStore.getState().graphs.some(({ nodes }) => nodes.some((other) => other !== node && other.selection.start.line === line));
  void ask("toggleBreakpoint", node.range, sharesLine ? node.selection.start : { line, character: 0 });
}

const isMac = navigator.userAgent.includes("Mac");

/** Opens the menu of commands, at a point of the page if the mouse asked for it. */
export async function openMenu(at?: Point): Promise<void> {
  const choices = commands(at && view.pointAt(at)).map((command) => ({
    label: command.title,
    detail: command.keys[0]?.replace("Ctrl", isMac ? "Cmd" : "Ctrl"),
    value: command,
  }));
  await (await pick({ title: "Commands", choices, at }))?.run();
}

/** Shift counts only with a letter or a named key, since some keyboards need it to type "+" or "/". */
function keyName({ key: typed, code, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): string {
  // A letter of another script counts as the Latin one in its place.
  const key = /^[^\P{L}\p{Script=Latin}]$/u.test(typed) ? code.replace("Key", "") : typed;
  const modifiers = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && /^[a-z]/i.test(key) && "Shift"];
  return [...modifiers.filter(Boolean), key.length === 1 ? key.toUpperCase() : key].join("+");
}

const historyKeys = ["Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+Y"];
const panStep = 60;
const pans = new Map([["ArrowLeft", [1, 0]], ["ArrowRight", [-1, 0]], ["ArrowUp", [0, 1]], ["ArrowDown", [0, -1]]]);

export function onKeyDown(event: KeyboardEvent): void {
  const name = keyName(event);
  const target = event.target as HTMLElement;
  const isTyping = !!target.closest("input, textarea, select, .picker");
  // A field of the form has a history of its own only until its text is in the board.
  const isBoardsHistory = historyKeys.includes(name) && target.matches(".inspector :not([data-unsent])");
  if (event.defaultPrevented || (isTyping && name !== "Ctrl+S" && !isBoardsHistory)) return;
  if (isTyping && !isBoardsHistory) target.blur(); // What was typed is saved too.

  const [x, y] = pans.get(name) ?? [];
  if (x !== undefined && y !== undefined && !target.closest(".inspector, .findings")) view.pan(x * panStep, y * panStep);
  if (name === "Escape") {
    select([]);
    view.focus();
  }
  // A key acts on the card or the wire that has the focus, also if Enter was not pressed on it.
  const focused = target.closest<HTMLElement>(".react-flow__node, .react-flow__edge");
  const isPlainKey = !["Tab", "Shift", "Control", "Meta", "Alt", "Enter", "Escape", " "].includes(event.key);
  if (focused?.dataset.id && isPlainKey && !focused.classList.contains("selected")) select([focused.dataset.id]);

  const act = ["?", "ContextMenu", "Shift+F10"].includes(name) ? openMenu : commands().find(({ keys }) => keys.includes(name))?.run;
  if (!act) return;
  // VS Code listens further out, and would act on the key as well.
  event.preventDefault();
  event.stopPropagation();
  void act();
}
