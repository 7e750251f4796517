import type { Inspection } from "../../messages";
import type { Section, Visit, VisitDetails } from "../../protocol";
import { button, html, setOptions } from "../dom";
import { send } from "./host";
import { nodeLink } from "./pieces";
import { valueTree } from "./tree";

const sectionTitles: Record<Section["name"], string> = { inputs: "Inputs", results: "Results", facts: "Facts", requests: "Requests" };

const inspect = (visit?: number) => send({ type: "inspect", visit });

/** The values of one visit, and the ways to the visits near it. */
export class Inspector {
  readonly element: HTMLElement;
  /** The visit that is shown. */
  visit?: Visit;

  private readonly title = html("span", { class: "title" });
  private readonly others = html("select", { "aria-label": "Visit" });
  private readonly again = button("Run this node again", () => this.act("runNode"), { title: "On these inputs, with the board's current text" });
  private readonly open = button("Open as JSON", () => this.act("openVisit"), { class: "link" });
  private readonly sections = html("div", { class: "sections" });
  private readonly near = html("div", { class: "near" });
  private readonly note = html("p", { class: "note muted" });
  /** What each part was drawn from. A part that is the same is left alone, with the branches that the user has opened. */
  private readonly drawn = new Map<HTMLElement, string>();

  constructor() {
    const close = button("×", () => inspect(), { class: "close link", "aria-label": "Close the values" });
    const header = html("header", {}, this.title, this.others, html("span", { class: "spacer" }), this.open, this.again, close);
    const body = html("div", { class: "body", tabindex: 0 }, this.sections, this.near, this.note);
    this.element = html("section", { class: "inspector", "aria-label": "Values of a visit", hidden: true }, header, body);
    this.others.addEventListener("change", () => inspect(Number(this.others.value)));
  }

  show({ details, ended }: Inspection): void {
    const visit = details?.visit;
    this.visit = visit;
    this.element.hidden = !details;
    if (!details) return;
    this.open.hidden = !visit;
    this.again.hidden = !visit?.again;
    this.others.hidden = details.others.length < 2;
    // A change of its options would close an open menu.
    if (ended || document.activeElement !== this.others) {
      setOptions(this.others, details.others.map((other) => ({ value: String(other.number), text: `${visitName(other)} · ${other.preview}` })), String(visit?.number));
    }
    const time = visit?.time ?? (ended ? "did not end" : "running");
    const status = html("span", { class: visit?.failed ? "failed" : "muted" }, visit?.failed ? `failed after ${time}` : time);
    this.draw(this.title, [visit?.path, visit?.location, visit?.item, status.textContent], () => (visit ? [nodeLink(visit), itemLabel(visit), status] : []));
    this.draw(this.sections, [visit?.number, visit?.sections], () => (visit?.sections ?? []).map(sectionBlock));
    this.draw(this.near, [details.caller, details.within], () => nearVisits(details));
    this.note.textContent = details.note ?? (visit ? (visit.sections ? "" : "It has no values.") : ended ? "The run kept no visit of this node." : "Its values are on their way.");
  }

  private draw(part: HTMLElement, source: unknown, children: () => HTMLElement[]): void {
    const key = JSON.stringify(source);
    if (this.drawn.get(part) !== key) part.replaceChildren(...children());
    this.drawn.set(part, key);
  }

  private act(type: "runNode" | "openVisit"): void {
    if (this.visit) send({ type, visit: this.visit.number });
  }
}

function visitName({ number, item }: Visit): string {
  return `#${number}${item === undefined ? "" : ` · item ${item}`}`;
}

function itemLabel({ item }: Visit): HTMLElement {
  return html("span", { class: "muted", hidden: item === undefined }, `item ${item ?? ""}`);
}

function sectionBlock({ name, json, abridged }: Section): HTMLElement {
  const heading = html("h2", {}, sectionTitles[name], abridged && " (abridged)");
  return html("div", { "data-section": name }, heading, valueTree(JSON.parse(json) as object));
}

function nearVisits({ caller, within }: VisitDetails): HTMLElement[] {
  const row = (visit: Visit) =>
    html(
      "li",
      {},
      button(`${visitName(visit)} · ${visit.node ?? ""}`, () => inspect(visit.number), { class: "link" }),
      html("span", { class: visit.failed ? "brief failed" : "brief muted" }, visit.preview),
    );
  const list = (title: string, visits: Visit[]) => (visits.length > 0 ? [html("h2", {}, title), html("ol", {}, ...visits.map(row))] : []);
  return [...list("Called by", caller ? [caller] : []), ...list("Visits within it", within)];
}
