// What can be changed of the selected node or wire.
import type { KeyboardEvent } from "react";
import { useShallow } from "zustand/react/shallow";
import type { GraphNode } from "../../protocol";
import { cardId, describeWire } from "./cards";
import { openMenu } from "./commands";
import { edit, set } from "./editing";
import { Field } from "./Field";
import { Form } from "./Form";
import { Markdown } from "./Picker";
import { select, selectedNodes, selectedWires, useStore, type FlowEdge } from "./store";
import * as view from "./view";
import { change } from "./wiring";

export function Inspector() {
  const nodes = useStore(useShallow(selectedNodes));
  const wires = useStore(useShallow(selectedWires));
  const isReadOnly = useStore(({ graph }) => !!graph?.readOnly);
  const isClicking = useStore((state) => state.isClicking);
  const [node, wire] = [nodes[0], wires[0]];
  if (nodes.length + wires.length !== 1 || isClicking) return null;

  function leaveOnEscape(event: KeyboardEvent) {
    if (event.key !== "Escape") return;
    event.preventDefault();
    view.focus(node ? cardId(node.id) : `wire:${wire?.index ?? 0}`);
  }

  return (
    <aside className="inspector" aria-label="The selection" onKeyDown={leaveOnEscape}>
      <header>
        <strong>{node ? node.type : wire && describeWire({ ...wire.wire, optional: false, constant: false })}</strong>
        <button title="All commands (?)" onClick={() => void openMenu()}>
          Commands…
        </button>
        <button aria-label="Close" onClick={() => select([])}>
          ×
        </button>
      </header>
      <fieldset disabled={isReadOnly}>{node ? <NodeFields key={node.pointer} node={node} /> : wire && <WireFields {...wire} />}</fieldset>
    </aside>
  );
}

function NodeFields({ node }: { node: GraphNode }) {
  const { id, title = "", tags = [], ports } = node;
  const setStart = (name: string, old?: string) => edit({ kind: "start", nodes: [id], name, old });
  return (
    <>
      <Form node={node} />
      <hr />
      <div className="field">
        <span>id</span>
        <Field label="Id of the node" value={id} commit={(name) => edit({ kind: "rename", nodes: [id], name })} />
      </div>
      <div className="field">
        <span>title</span>
        <Field label="Title of the node" value={title} commit={(text) => set(node, { path: ["metadata", "title"], json: text && JSON.stringify(text) })} />
      </div>
      {(tags.length > 0 ? tags : [""]).map((label, index) => (
        <div key={index} className="field">
          <span>start tag</span>
          <div className="control">
            <input type="checkbox" aria-label="Start here" checked={tags.length > 0} onChange={({ target }) => void (target.checked ? setStart("default") : setStart("", label))} />
            <Field label="Start label" value={label} placeholder="label" commit={(name) => setStart(name, label)} />
          </div>
        </div>
      ))}
      {ports?.doc && <Markdown text={ports.doc} />}
    </>
  );
}

const flags = { optional: "the target does not wait for it", constant: "its first value stays for every visit" };

function WireFields(placed: FlowEdge["data"]) {
  return (["optional", "constant"] as const).map((flag) => (
    <label key={flag}>
      <input type="checkbox" checked={!!placed.wire[flag]} onChange={({ target }) => void change(placed, { [flag]: target.checked })} />
      {flag} <span className="muted">{flags[flag]}</span>
    </label>
  ));
}
