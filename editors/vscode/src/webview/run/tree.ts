// A JSON value as a tree, whose branches are drawn when they are opened.
import { button, html } from "../dom";

const pageSize = 100;
const longestLine = 120;
const summaryLength = 80;
/** A tree opens by itself until it has about this many rows. */
const openRows = 24;

export function valueTree(members: object): HTMLElement {
  const tree = memberList(members);
  // Breadth first, so that one large member does not keep the others closed.
  let rows = tree.childElementCount;
  const lists: Element[] = [tree];
  for (const list of lists) {
    for (const branch of list.querySelectorAll<HTMLDetailsElement>(":scope > li > details[data-size]")) {
      const size = Number(branch.dataset.size);
      if (rows + size > openRows) continue;
      rows += size;
      branch.open = true;
      branch.dispatchEvent(new Event("toggle"));
      if (branch.lastElementChild) lists.push(branch.lastElementChild);
    }
  }
  return tree;
}

function memberList(container: object): HTMLElement {
  const list = html("ul", { class: "tree" });
  const members = Object.entries(container as Record<string, unknown>);
  const addPage = (from: number) => {
    list.append(...members.slice(from, from + pageSize).map(([key, value]) => memberRow(key, value)));
    const rest = members.length - from - pageSize;
    if (rest <= 0) return;
    const more = html("li");
    const showMore = () => {
      more.remove();
      addPage(from + pageSize);
    };
    more.append(button(`… ${rest.toLocaleString()} more`, showMore, { class: "link" }));
    list.append(more);
  };
  addPage(0);
  return list;
}

function memberRow(name: string, value: unknown): HTMLElement {
  const key = html("span", { class: "key" }, `${name}: `);
  const json = JSON.stringify(value);
  const size = typeof value === "object" && value !== null ? Object.keys(value).length : 0;
  const isLongText = typeof value === "string" && (value.length > longestLine || value.includes("\n"));
  if (size === 0 && !isLongText) return html("li", { class: "leaf" }, key, html("span", { "data-type": typeof value }, json));

  const count = Array.isArray(value) ? `(${size}) ` : "";
  const summary = html("summary", {}, key, html("span", { class: "brief muted" }, count + json.slice(0, summaryLength) + (json.length > summaryLength ? "…" : "")));
  const branch = html("details", { "data-size": !isLongText && size }, summary);
  const draw = () => branch.append(isLongText ? html("div", { class: "text", "data-type": "string" }, value) : memberList(value as object));
  branch.addEventListener("toggle", draw, { once: true });
  return html("li", {}, branch);
}
