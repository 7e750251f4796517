// The forms for what a run asks: an input, a secret or a host.
import type { Answer, Question } from "../../messages";
import type { Field, HostRequest, InputRequest, SecretRequest } from "../../protocol";
import { button, html } from "../dom";
import { messageRow } from "./message";

type Reply = (answer: Answer) => void;
type Control = HTMLTextAreaElement | HTMLInputElement | HTMLSelectElement;

export function questionForm(question: Question, reply: Reply, pickFiles: (field: string) => void): HTMLFormElement {
  switch (question.kind) {
    case "input":
      return inputForm(question.request, reply, pickFiles);
    case "secret":
      return secretForm(question.request, question.stored, reply);
    case "host":
      return hostForm(question.request, reply);
  }
}

/** Focuses the first wrong field, a chat's message, or the first field. A short pre-filled answer is selected, so that typing replaces it. */
export function focusForm(form: HTMLFormElement): void {
  const first = (selector: string) => form.querySelector<HTMLElement>(selector);
  const target = first("[aria-invalid]") ?? first("[data-message]") ?? first("textarea, input, select, [data-focus]");
  target?.focus();
  if ((target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement) && !target.classList.contains("long")) target.select();
}

/** Puts a line for each file before the field's text, which is how an answer names files. */
export function attachFiles(form: HTMLFormElement, field: string, paths: string[]): void {
  const control = [...form.querySelectorAll("textarea")].find(({ dataset }) => dataset.field === field);
  if (!control) return;
  const attached = /^(@(?!@).*\n)*/.exec(control.value)?.[0].length ?? 0;
  control.setRangeText(paths.map((path) => `@${path}\n`).join(""), attached, attached);
  control.focus();
  control.setSelectionRange(control.value.length, control.value.length);
}

function form(kind: string, label: string, onSubmit: () => void, ...children: (Node | false)[]): HTMLFormElement {
  const element = html("form", { class: kind, "aria-label": label }, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    onSubmit();
  });
  return element;
}

function inputForm(request: InputRequest, reply: Reply, pickFiles: (field: string) => void): HTMLFormElement {
  const rows = request.fields.map((field, i) => ({ field, control: control(field, `field-${i}`) }));
  const submit = () => reply({ texts: Object.fromEntries(rows.map(({ field, control }) => [field.name, control.value])) });
  const hint = rows.some(({ field }) => isLong(field)) ? "Ctrl+Enter sends" : "Enter sends";
  const fields = html(
    "div",
    { class: "fields" },
    rows.length !== 1 && html("strong", {}, request.title),
    !!request.description && html("div", { class: "muted" }, request.description),
    !!request.wired?.length && html("ol", { class: "wired", tabindex: 0, "aria-label": "What it asks about" }, messageRow(request, "wired", request.wired)),
    !!request.problem && html("div", { class: "problem", role: "alert" }, request.problem),
    ...rows.map(({ field, control }) => fieldRow(field, control, pickFiles)),
  );
  const send = html("button", { class: "primary", title: hint, "data-focus": true }, "Send");
  const element = form("input", request.title, submit, fields, send);
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.target instanceof HTMLButtonElement) return;
    if (event.target instanceof HTMLTextAreaElement && event.target.classList.contains("long") && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    // A held or doubled Enter lands in a chat's next form. Only the button sends an empty message.
    const messages = rows.filter(({ field }) => field.message);
    const isEmptyMessage = messages.length > 0 && messages.every(({ control }) => control.value === "");
    if (!event.repeat && !isEmptyMessage) submit();
  });
  return element;
}

/** In a long field Enter starts a new line; in the others it sends, and Shift+Enter starts a line. */
function isLong({ kind, password }: Field): boolean {
  return !password && (kind === "multiline" || kind === "json");
}

function control(field: Field, id: string): Control {
  const common = { id, "data-field": field.name, "data-message": field.message, "aria-required": String(field.required), "aria-invalid": field.problem && "true", "aria-describedby": `${id}-notes` };
  let element: Control;
  if (field.password) {
    element = html("input", { ...common, type: "password", autocomplete: "off" });
  } else if (field.choices) {
    const choices = new Set([...(field.required ? [] : [""]), ...field.choices, field.text]);
    element = html("select", common, ...[...choices].map((value) => html("option", { value }, value)));
  } else if (field.kind === "number") {
    element = html("input", { ...common, inputmode: "decimal", placeholder: "A number", autocomplete: "off" });
  } else if (isLong(field)) {
    const placeholder = `${field.kind === "json" ? "JSON" : "Text"}, or @file. Ctrl+Enter sends`;
    element = html("textarea", { ...common, class: `long ${field.kind}`, rows: 3, placeholder, spellcheck: "false" });
  } else {
    element = html("textarea", { ...common, rows: 1, placeholder: "Text, or @file. Enter sends, Shift+Enter adds a line" });
  }
  element.value = field.text;
  return element;
}

function fieldRow(field: Field, control: Control, pickFiles: (field: string) => void): HTMLElement {
  const label = html("label", { for: control.id }, field.title, field.required && html("span", { class: "muted", title: "Required", "aria-hidden": "true" }, " *"));
  const notes = html(
    "span",
    { id: `${control.id}-notes` },
    !!field.description && html("span", { class: "muted" }, field.description),
    !!field.problem && html("span", { class: "problem", role: "alert" }, field.problem),
  );
  const attach = field.kind === "llm" && button("Attach a file…", () => pickFiles(field.name), { class: "attach link" });
  return html("div", { class: "field" }, html("div", { class: "caption" }, attach, label, notes), control);
}

function secretForm(request: SecretRequest, stored: boolean, reply: Reply): HTMLFormElement {
  const placeholder = stored ? "A new value, which replaces the stored one" : "Its value";
  const value = html("input", { type: "password", required: true, pattern: ".*\\S.*", autocomplete: "off", placeholder, "aria-label": `Value of ${request.name}` });
  return form(
    "grant",
    "Secret",
    () => reply({ value: value.value.trim() }),
    html("div", {}, request.message),
    html("div", { class: "muted" }, "A grant holds for every board in this workspace. BGL: Forget Secrets takes it back."),
    html(
      "div",
      { class: "actions" },
      value,
      html("button", { class: "primary" }, "Store and grant"),
      stored && button("Grant the stored value", () => reply({ useStored: true })),
      request.inEnvironment && button("Grant from the environment", () => reply({ fromEnvironment: true })),
      button("Refuse", () => reply(null)),
    ),
  );
}

function hostForm(request: HostRequest, reply: Reply): HTMLFormElement {
  const verb = request.trust ? "Trust its boards" : "Allow";
  return form(
    "grant",
    "Host",
    () => reply(null),
    html("div", {}, request.message),
    html(
      "div",
      { class: "actions" },
      button(`${verb} for this run`, () => reply({ allow: true }), { class: "primary" }),
      button(`${verb} until the server restarts`, () => reply({ allow: true, remember: true })),
      // The focus goes here, so that a stray Enter allows nothing.
      html("button", { "data-focus": true }, "Refuse"),
    ),
  );
}
