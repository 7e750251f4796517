// What the rows of the run panel are made of.
import type { At } from "../../protocol";
import { button, html } from "../dom";
import { send } from "./host";
import { renderMarkdown } from "./markdown";

const maxShownCharacters = 10_000;
export const maxShownParts = 200;

export function revealAt(at: At): void {
  send({ type: "reveal", at });
}

/** A node's path, which leads to the node. Where there is too little room, the callers are cut and the node's own id stays. */
export function nodeLink({ node, nodeTitle, path = [node ?? ""], pointer, location }: At): HTMLElement {
  const title = nodeTitle ? ` (${nodeTitle})` : "";
  const name = path.join(" › ") + title;
  const element = location
    ? button("", () => revealAt({ node, pointer, location }), { class: "node link", title: `Go to ${name}` })
    : html("span", { class: "node muted", title: name });
  if (path.length > 1) element.append(html("span", { class: "callers" }, path.slice(0, -1).join(" › ")));
  element.append(html("span", { class: "own" }, `${path.length > 1 ? " › " : ""}${path.at(-1) ?? ""}${title}`));
  return element;
}

export function textBlock(text: string, language: "json" | "markdown" | "plaintext" = "plaintext"): HTMLElement {
  const shown = text.slice(0, maxShownCharacters);
  const rest = text.length - shown.length;
  return html(
    "div",
    { class: "text", "data-language": language },
    language === "markdown" ? renderMarkdown(shown) : shown,
    rest > 0 && openButton(`${rest.toLocaleString()} more characters`, text, language),
  );
}

export function openButton(what: string, text: string, language: string): HTMLElement {
  return button(`… ${what}: open in an editor`, () => send({ type: "open", text, language }), { class: "more link" });
}
