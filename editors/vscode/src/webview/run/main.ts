import type { RunPanelUpdate, RunSummary } from "../../messages";
import { button, html, setOptions } from "../dom";
import { entryRow, visitRow } from "./entries";
import { Feed } from "./feed";
import { focusForm, questionForm } from "./forms";
import { send } from "./host";

const runMenu = html("select", { "aria-label": "Run" });
const status = html("span", { class: "status", role: "status" });
const stop = button("Stop", () => send({ type: "stop" }));
const again = button("Run again", () => send({ type: "again" }));
const conversation = new Feed({ class: "conversation", role: "log", "aria-label": "Inputs, outputs and logs" }, entryRow);
const trace = new Feed({ class: "visits", "aria-label": "Trace" }, visitRow);
const questionArea = html("div", { class: "question" });

/** The forms of all open questions, so that half-typed answers outlive a look at another run. */
const forms = new Map<number, HTMLFormElement>();

function update({ runs, selected, fresh, entries, visits }: RunPanelUpdate): void {
  const run = runs.find(({ id }) => id === selected);
  if (!run) return;
  const options = runs.map((other) => ({ value: String(other.id), text: `${other.id}. ${other.title}${other === run ? "" : ` (${other.status})`}` }));
  setOptions(runMenu, options.reverse(), String(selected));
  if (status.textContent !== run.status) status.textContent = status.dataset.status = run.status;
  stop.disabled = run.ended;
  conversation.update(entries, fresh);
  trace.update(visits, fresh);
  for (const id of forms.keys()) {
    if (!runs.some(({ question }) => question?.id === id)) forms.delete(id);
  }
  showQuestion(run);
}

function showQuestion({ question }: RunSummary): void {
  if (!question) {
    questionArea.replaceChildren();
    return;
  }
  const form = forms.get(question.id) ?? questionForm(question, (answer) => send({ type: "answer", question: question.id, answer }));
  forms.set(question.id, form);
  if (form.isConnected) return;
  questionArea.replaceChildren(form);
  // The keyboard is not taken from someone who has gone back to the text, or is choosing a run.
  if (document.hasFocus() && document.activeElement !== runMenu) focusForm(form);
}

runMenu.addEventListener("change", () => send({ type: "select", run: Number(runMenu.value) }));
trace.useArrowKeys();
window.addEventListener("focus", () => {
  const form = questionArea.querySelector("form");
  if (form && document.activeElement === document.body) focusForm(form);
});
window.addEventListener("message", ({ data }: MessageEvent<RunPanelUpdate>) => {
  requestAnimationFrame(() => send({ type: "drawn" }));
  update(data);
});

document.body.append(
  html("header", { class: "toolbar" }, runMenu, status, html("span", { class: "spacer" }), stop, again),
  html(
    "main",
    {},
    html("div", { class: "dialogue" }, conversation.element, questionArea),
    html("aside", { class: "trace" }, html("h2", {}, "Trace"), trace.element),
  ),
);
send({ type: "loaded" });
