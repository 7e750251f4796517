// Markdown as elements. It is built from the parser's tokens, so no text is ever read as HTML.
import MarkdownIt, { type Token } from "markdown-it";
import { html } from "../dom";

const parser = new MarkdownIt({ html: false });

export function renderMarkdown(text: string): HTMLElement {
  const root = html("div", { class: "markdown" });
  append(root, parser.parse(text, {}));
  return root;
}

function append(root: HTMLElement, tokens: Token[]): void {
  const open = [root];
  for (const token of tokens) {
    const parent = open.at(-1) ?? root;
    if (token.hidden) continue;
    if (token.nesting < 0) open.pop();
    else if (token.nesting > 0) open.push(parent.appendChild(container(token)));
    else if (token.type === "inline") append(parent, token.children ?? []);
    else parent.append(leaf(token));
  }
}

function container(token: Token): HTMLElement {
  if (token.tag === "a") return link(token.attrGet("href"));
  const element = document.createElement(token.tag);
  const start = token.attrGet("start");
  if (start !== null) element.setAttribute("start", String(start));
  return element;
}

function leaf(token: Token): Node | string {
  switch (token.type) {
    case "fence":
    case "code_block":
      return html("pre", {}, token.content);
    case "code_inline":
      return html("code", {}, token.content);
    case "softbreak":
    case "hardbreak":
      return html("br");
    case "hr":
      return html("hr");
    case "image":
      // Loading it would send its address, which a model may have filled with the conversation, to another host.
      return link(token.attrGet("src"), `[image: ${token.content}]`);
    default:
      return token.content;
  }
}

/** Only a web address becomes a link. VS Code opens it in the browser, and asks first unless its domain is trusted. */
function link(target: string | number | null, text?: string): HTMLElement {
  const href = String(target);
  return /^https?:\/\//i.test(href) ? html("a", { href, title: href }, text) : html("span", {}, text);
}
