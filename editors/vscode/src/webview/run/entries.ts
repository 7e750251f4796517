// The rows of the conversation and of the trace.
import type { Draft, Entry, Visit } from "../../messages";
import type { Event, Step } from "../../protocol";
import { button, html } from "../dom";
import { send } from "./host";
import { messageRow } from "./message";
import { maxShownParts, nodeLink, revealAt, textBlock } from "./pieces";

const deepestIndent = 6;

/** Does something with the run that is shown. */
type Act = (type: "again" | "resend") => void;

export function entryRow(entry: Entry, act: Act): HTMLElement {
  switch (entry.event) {
    case "input":
    case "output":
      return messageRow(entry, entry.event, entry.parts ?? []);
    case "log":
      return html("li", { class: "log", "data-level": entry.level }, nodeLink(entry), textBlock(entry.text ?? ""));
    case "draft":
      return draftRow(entry);
    case "gap":
      return html("li", { class: "gap muted" }, entry.text);
    case "end":
      return endRow(entry, act);
  }
}

export function draftRow(draft: Draft): HTMLElement {
  return html("li", { class: "message draft" }, html("div", { class: "heading" }, nodeLink(draft)), html("div", { class: "bubble" }, textBlock(draft.text, "markdown")));
}

export function visitRow(visit: Visit): HTMLElement {
  const link = nodeLink(visit);
  link.tabIndex = -1;
  const row = html("li", { "data-visit": visit.number }, html("span", { class: "number muted" }, String(visit.number)), link);
  row.addEventListener("click", () => send({ type: "inspect", visit: visit.number }));
  return row;
}

/** A step of an explanation, in which each node is a link. */
function stepRow({ text, indent, links }: Step): HTMLElement {
  const row = html("div", { class: "step" });
  row.style.marginLeft = `${Math.min(indent, deepestIndent)}em`;
  let rest = text;
  for (const link of links) {
    const start = rest.indexOf(link.text);
    if (start < 0 || !link.location) continue;
    row.append(rest.slice(0, start), button(link.text, () => revealAt(link), { class: "link" }));
    rest = rest.slice(start + link.text.length);
  }
  row.append(rest);
  return row;
}

function endRow(end: Event & { status: string }, act: Act): HTMLElement {
  const row = html("li", { class: "end", "data-reason": end.reason, "data-status": end.status }, textBlock(end.summary ?? ""));
  row.append(...(end.case?.failures ?? []).map(({ message }) => textBlock(`The case failed: ${message}`)));
  const { open } = end;
  const toCode = open ? [", ", button(open.title, () => send({ type: "openString", arguments: open.arguments }), { class: "link", title: "Open the code there" })] : [];
  row.append(...(end.steps ?? []).slice(0, maxShownParts).map(stepRow));
  if (end.node !== undefined) row.append(html("div", {}, "at ", nodeLink(end), ...toCode));
  if (end.resend) row.append(html("div", {}, button(end.resend.title, () => act("resend"), { class: "link", title: "It may then be done twice" })));
  if (end.rejected?.length) {
    const replace = button("Replace it and run again", () => act("again"), { class: "link" });
    row.append(html("div", { class: "rejected" }, `The service rejected ${end.rejected.join(", ")}. `, replace));
  }
  return row;
}
