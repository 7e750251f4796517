// A node's configuration, as a form that is made from its ports.
import type { GraphNode, NodePort } from "../../protocol";
import { edit, set } from "./editing";
import { Field } from "./Field";
import { ask } from "./host";
import { prompt } from "./Picker";
import { useStore } from "./store";

const firstScript = "function run(inputs) {\n  return inputs;\n}\n";
const portTypes = ["string", "number", "integer", "boolean", "object", "array"];

interface Props {
  node: GraphNode;
  port: NodePort;
}

export function Form({ node }: { node: GraphNode }) {
  const wires = useStore(({ graph }) => graph?.wires);
  const { inputs = [], takesAny } = node.ports ?? {};

  async function addValue() {
    const name = await prompt("Name the port that gets a value", "");
    if (name !== undefined && !inputs.some((port) => port.name === name && port.value)) await set(node, { path: ["configuration", name], json: '""' });
  }

  return (
    <>
      {inputs.map((port) => {
        const source = wires?.find((wire) => wire.to === node.id && wire.in === port.name)?.from;
        return (
          <div key={port.name} className={port.holds === "ports" ? "field wide" : "field"}>
            <span title={[`${port.name}: ${port.shape}`, port.doc].filter(Boolean).join("\n")}>
              {port.name}
              {port.required && source === undefined && " *"}
            </span>
            <Control node={node} port={port} hint={source === undefined ? (port.default ?? port.shape) : `wired from ${source}`} />
          </div>
        );
      })}
      {takesAny && (
        <button className="link" onClick={() => void addValue()}>
          Add a value…
        </button>
      )}
    </>
  );
}

function Control({ node, port, hint }: Props & { hint: string }) {
  const { name, value, kinds, holds } = port;
  const path = ["configuration", name];
  const schema = holds === "ports" ? schemaOf(port) : undefined;
  if (schema) return <Ports node={node} port={port} schema={schema} />;
  if (kinds?.join() === "boolean" && (!value || value.kind === "boolean")) {
    return (
      <select aria-label={name} value={value?.text ?? ""} onChange={({ target }) => void set(node, { path, json: target.value })}>
        <option value="">not set</option>
        <option>true</option>
        <option>false</option>
      </select>
    );
  }

  async function openDocument() {
    if (!value && !(await set(node, { path, json: JSON.stringify(holds === "script" ? firstScript : "") }))) return;
    await ask("openString", `${node.pointer}/configuration/${name.replaceAll("~", "~0").replaceAll("/", "~1")}`);
  }

  const isText = value ? value.kind === "string" : !!holds || kinds?.join() === "string";
  const isLong = value && (value.cut ?? (isText && value.texts));
  return (
    <div className="control">
      {isLong ? (
        <button className="preview code" aria-label={name} title="Open" onClick={() => void (isText ? openDocument() : ask("reveal", node.selection))}>
          {value.text.slice(0, 400)}
        </button>
      ) : (
        <Field label={name} value={dedented(value?.text ?? "")} placeholder={hint} choices={port.choices} isCode={!!holds || !isText} commit={(text) => set(node, { path, json: jsonOf(text, port) })} />
      )}
      {isText && (
        <button aria-label={`Open ${name} as a document`} title="Open as a document" onClick={() => void openDocument()}>
          ↗
        </button>
      )}
      {value && (isLong || value.text === "") && (
        <button aria-label={`Clear ${name}`} title="Clear" onClick={() => void set(node, { path })}>
          ×
        </button>
      )}
      {!isText &&
        value?.texts?.map((pointer) => (
          <button key={pointer} className="link" onClick={() => void ask("openString", pointer)}>
            Open {pointer.split("/").slice(node.pointer.split("/").length + 2).join(".")} as a document
          </button>
        ))}
    </div>
  );
}

/** Takes from the lines of a JSON value the indentation that it has in its file. */
function dedented(text: string): string {
  const indent = /\n([ \t]*)[\]}]$/.exec(text)?.[1] ?? "";
  return text.replaceAll(`\n${indent}`, "\n");
}

/** What is typed counts as JSON where the port takes that and does not hold a string now. Otherwise it is a string. Nothing clears the port. */
function jsonOf(text: string, { kinds, value, holds }: NodePort): string {
  const takesText = !kinds || kinds.includes("string");
  if (text === "" || !takesText) return text;
  const wantsText = value ? value.kind === "string" : !!holds || kinds?.length === 1;
  // A list or an object with a mistake is refused, and not turned into a string.
  return !wantsText && (parsed(text) !== undefined || /^\s*[[{]/.test(text)) ? text : JSON.stringify(text);
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

interface Schema {
  properties?: Record<string, { type?: unknown } | null>;
  required?: unknown;
}

/** Is undefined for a value that only the text can show. */
function schemaOf({ value }: NodePort): Schema | undefined {
  if (!value) return {};
  return value.kind === "object" ? (parsed(value.text) as Schema | undefined) : undefined;
}

/** The ports that a schema declares. */
function Ports({ node, port, schema }: Props & { schema: Schema }) {
  const path = ["configuration", port.name];
  const required = Array.isArray(schema.required) ? (schema.required as unknown[]) : [];
  const requiring = (name: string, isRequired: boolean) => {
    const names = [...required.filter((other) => other !== name), ...(isRequired ? [name] : [])];
    return { path: [...path, "required"], json: names.length > 0 ? JSON.stringify(names) : undefined };
  };

  async function add() {
    const name = await prompt("Name the port", "");
    if (name === undefined || Object.hasOwn(schema.properties ?? {}, name)) return;
    const property = { type: "string" };
    if (port.value) await set(node, { path: [...path, "properties", name], json: JSON.stringify(property) });
    else await set(node, { path, json: JSON.stringify({ type: "object", properties: { [name]: property } }) });
  }

  return (
    <div className="ports">
      {Object.entries(schema.properties ?? {}).map(([name, property], index) => {
        const type = typeof property?.type === "string" ? property.type : "";
        const setType = (chosen: string) => set(node, { path: [...path, "properties", name, "type"], json: chosen && JSON.stringify(chosen) });
        return (
          <div key={index} className="control">
            <Field label={`Name of ${name}`} value={name} commit={(renamed) => edit({ kind: "rename", nodes: [node.id], port: [port.name, name], name: renamed })} />
            <select aria-label={`Type of ${name}`} value={type} onChange={({ target }) => void setType(target.value)}>
              {[...new Set([...portTypes, type, ""])].map((one) => (
                <option key={one} value={one}>
                  {one || (Array.isArray(property?.type) ? "several" : "any")}
                </option>
              ))}
            </select>
            <label>
              <input type="checkbox" checked={required.includes(name)} onChange={({ target }) => void set(node, requiring(name, target.checked))} />
              required
            </label>
            <button aria-label={`Remove ${name}`} title="Remove the port" onClick={() => void set(node, { path: [...path, "properties", name] }, requiring(name, false))}>
              ×
            </button>
          </div>
        );
      })}
      <button className="link" aria-label={`Add a port to ${port.name}`} onClick={() => void add()}>
        Add a port…
      </button>
    </div>
  );
}
