// The rows of the conversation and of the trace.
import type { Entry, Visit } from "../../messages";
import type { Event } from "../../protocol";
import { button, html } from "../dom";
import { send } from "./host";
import { messageRow } from "./message";
import { maxShownParts, nodeLink, textBlock } from "./pieces";

export function entryRow(entry: Entry, runAgain: () => void): HTMLElement {
  switch (entry.event) {
    case "input":
    case "output":
      return messageRow(entry, entry.event, entry.parts ?? []);
    case "log":
      return html("li", { class: "log", "data-level": entry.level }, nodeLink(entry), textBlock(entry.text ?? ""));
    case "gap":
      return html("li", { class: "gap muted" }, entry.text);
    case "end":
      return endRow(entry, runAgain);
  }
}

export function visitRow(visit: Visit): HTMLElement {
  const link = nodeLink(visit);
  link.tabIndex = -1;
  return html("li", {}, html("span", { class: "number muted" }, String(visit.number)), link);
}

function endRow(end: Event, runAgain: () => void): HTMLElement {
  const row = html("li", { class: "end", "data-reason": end.reason }, textBlock(end.summary ?? ""));
  const { open } = end;
  const toCode = open ? [", ", button(open.title, () => send({ type: "openString", arguments: open.arguments }), { class: "link", title: "Open the code there" })] : [];
  if (end.node !== undefined) row.append(html("div", {}, "at ", nodeLink(end), ...toCode));
  for (const stalled of end.stalled?.slice(0, maxShownParts) ?? []) {
    row.append(html("div", { class: "muted" }, nodeLink(stalled), ` waited for ${stalled.waitingFor.join(", ")}`));
  }
  if (end.rejected?.length) {
    const replace = button("Replace it and run again", runAgain, { class: "link" });
    row.append(html("div", { class: "rejected" }, `The service rejected ${end.rejected.join(", ")}. `, replace));
  }
  return row;
}
