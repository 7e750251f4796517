// The rows of the conversation and of the trace.
import type { Entry, Visit } from "../../messages";
import type { At, Event, Part } from "../../protocol";
import { button, html } from "../dom";
import { send } from "./host";

const maxShownCharacters = 10_000;
const maxShownParts = 200;

export function entryRow(entry: Entry): HTMLElement {
  switch (entry.event) {
    case "input":
    case "output":
      return messageRow(entry, entry.event, entry.parts ?? []);
    case "log":
      return html("li", { class: "log", "data-level": entry.level }, nodeLink(entry), textBlock(entry.text ?? "", "plaintext"));
    case "gap":
      return html("li", { class: "gap muted" }, entry.text);
    case "end":
      return endRow(entry);
  }
}

export function visitRow(visit: Visit): HTMLElement {
  const link = nodeLink(visit);
  link.tabIndex = -1;
  return html("li", {}, html("span", { class: "number muted" }, String(visit.number)), link);
}

function nodeLink(at: At): HTMLElement {
  const name = at.path?.join(" › ") ?? at.node ?? "";
  if (!at.location) return html("span", { class: "node muted", title: name }, name);
  const { node, pointer, location } = at;
  return button(name, () => send({ type: "reveal", at: { node, pointer, location } }), { class: "node link", title: `Go to ${name}` });
}

function messageRow(at: At, side: "input" | "output", parts: Part[]): HTMLElement {
  const shown = parts.slice(0, maxShownParts);
  const onePort = parts.every(({ port }) => port === parts[0]?.port);
  const text = parts.flatMap((part) => (part.kind === "image" ? [] : [part.text])).join("\n\n");
  const bubble = html("div", { class: "bubble" });
  for (const [i, part] of shown.entries()) {
    if (!onePort && part.port !== shown[i - 1]?.port) bubble.append(html("div", { class: "port muted" }, part.title));
    bubble.append(partBlock(part));
  }
  if (parts.length === 0) bubble.append(html("span", { class: "muted" }, "no values"));
  if (parts.length > shown.length) bubble.append(openButton(`${parts.length - shown.length} more parts`, text, "plaintext"));
  const heading = html(
    "div",
    { class: "heading" },
    nodeLink(at),
    onePort && html("span", { class: "muted" }, parts[0]?.title),
    text !== "" && button("Copy", () => send({ type: "copy", text }), { class: "copy link" }),
  );
  return html("li", { class: `message ${side}` }, heading, bubble);
}

function partBlock(part: Part): HTMLElement {
  if (part.kind === "image") return html("img", { src: `data:${part.mimeType ?? ""};base64,${part.data ?? ""}`, alt: `${part.title} (${part.mimeType ?? ""})` });
  return textBlock(part.text, part.kind === "json" ? "json" : "plaintext");
}

function textBlock(text: string, language: "json" | "plaintext"): HTMLElement {
  const rest = text.length - maxShownCharacters;
  return html(
    "div",
    { class: `text ${language}` },
    text.slice(0, maxShownCharacters),
    rest > 0 && openButton(`${rest.toLocaleString()} more characters`, text, language),
  );
}

function openButton(what: string, text: string, language: string): HTMLElement {
  return button(`… ${what}: open in an editor`, () => send({ type: "open", text, language }), { class: "more link" });
}

function endRow(end: Event): HTMLElement {
  const row = html("li", { class: "end", "data-reason": end.reason }, textBlock(end.summary ?? "", "plaintext"));
  if (end.node !== undefined) row.append(html("div", {}, "at ", nodeLink(end)));
  for (const stalled of end.stalled?.slice(0, maxShownParts) ?? []) {
    row.append(html("div", { class: "muted" }, nodeLink(stalled), ` waited for ${stalled.waitingFor.join(", ")}`));
  }
  return row;
}
