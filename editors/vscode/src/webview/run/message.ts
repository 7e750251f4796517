// An input's or an output's values, as a row of the conversation, or those that a question is about.
import type { At, Part } from "../../protocol";
import { button, html } from "../dom";
import { send } from "./host";
import { maxShownParts, nodeLink, openButton, textBlock } from "./pieces";

export function messageRow(at: At, side: "input" | "output" | "wired", all: Part[]): HTMLElement {
  const parts = all.filter(({ earlier }) => !earlier);
  const text = textOf(parts);
  const [first] = parts;
  const oneCaption = parts.every((part) => first && sameCaption(part, first));
  const bubble = html("div", { class: "bubble" });
  const view = { source: side !== "output", earlier: false };

  const draw = () => {
    const wanted = view.earlier ? all : parts;
    const shown = wanted.slice(0, maxShownParts);
    bubble.replaceChildren();
    for (const [i, part] of shown.entries()) {
      const before = shown[i - 1];
      if ((!oneCaption || view.earlier) && !(before && sameCaption(part, before))) bubble.append(html("div", { class: "port muted" }, part.title));
      bubble.append(partBlock(part, view.source));
    }
    if (wanted.length === 0) bubble.append(html("span", { class: "muted" }, "no values"));
    if (wanted.length > shown.length) bubble.append(openButton(`${wanted.length - shown.length} more parts`, textOf(wanted), "plaintext"));
  };
  const toggle = (label: string, option: keyof typeof view) => {
    const element = button(
      label,
      () => {
        view[option] = !view[option];
        element.setAttribute("aria-pressed", String(view[option]));
        draw();
      },
      { class: "link toggle", "aria-pressed": "false" },
    );
    return element;
  };

  draw();
  const earlierTurns = new Set(all.filter(({ earlier }) => earlier).map(({ port, turn }) => `${turn ?? 0} ${port}`)).size;
  const heading = html(
    "div",
    { class: "heading" },
    nodeLink(at),
    oneCaption && html("span", { class: "speaker muted" }, first?.title),
    earlierTurns > 0 && toggle(`${earlierTurns} earlier ${earlierTurns === 1 ? "turn" : "turns"}`, "earlier"),
    !view.source && all.some(({ markdown }) => markdown) && toggle("Source", "source"),
    text !== "" && button("Copy", () => send({ type: "copy", text }), { class: "copy link" }),
  );
  return html("li", { class: `message ${side}` }, heading, bubble);
}

/** Each port has a caption, and so has each turn of a conversation. */
function sameCaption(a: Part, b: Part): boolean {
  return a.port === b.port && a.turn === b.turn;
}

function textOf(parts: Part[]): string {
  return parts.flatMap((part) => (part.kind === "image" ? [] : [part.text])).join("\n\n");
}

function partBlock({ kind, title, text, markdown, mimeType = "", data = "" }: Part, asSource: boolean): HTMLElement {
  if (kind === "image") return html("img", { src: `data:${mimeType};base64,${data}`, alt: `${title} (${mimeType})` });
  if (kind === "json") return textBlock(text, "json");
  return textBlock(text, markdown && !asSource ? "markdown" : "plaintext");
}
