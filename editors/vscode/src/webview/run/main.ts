import type { Answer, Entry, Inspection, PickedFiles, RunPanelUpdate, RunSummary } from "../../messages";
import { button, html, setOptions } from "../dom";
import { ActivityLine } from "./activity";
import { draftRow, entryRow, visitRow } from "./entries";
import { Feed } from "./feed";
import { attachFiles, focusForm, questionForm } from "./forms";
import { send } from "./host";
import { Inspector } from "./inspector";

/** The run that is on the screen. The buttons act on it, whatever has been selected since. */
let shown = 0;
/** Another run that waits for an answer. */
let waiting: RunSummary | undefined;

const act = (type: "stop" | "again" | "goOn" | "resend") => send({ type, run: shown });
const runMenu = html("select", { "aria-label": "Run" });
const status = html("span", { class: "status", role: "status" });
const toWaiting = button("", () => waiting && send({ type: "select", run: waiting.id }), { class: "waiting link", hidden: true });
const stop = button("Stop", () => act("stop"));
const again = button("Run again", () => act("again"));
const goOn = button("Go on", () => act("goOn"), { title: "On the board's current text, with the answers and replies so far", hidden: true });
const saveTest = button("Save as test", () => {
  saveTest.disabled = true;
  send({ type: "saveTest", run: shown });
});
const conversation = new Feed({ class: "conversation", role: "log", "aria-label": "Inputs, outputs and logs" }, (entry: Entry) => entryRow(entry, act));
const trace = new Feed({ class: "visits", "aria-label": "Trace" }, visitRow);
const activity = new ActivityLine();
const inspector = new Inspector();
const questionArea = html("div", { class: "question" });

/** The forms of all open questions, so that half-typed answers outlive a look at another run. */
const forms = new Map<number, HTMLFormElement>();

function nameOf({ title, startedAt, topic }: RunSummary): string {
  return `${title} · ${new Date(startedAt).toLocaleTimeString()}${topic ? ` · “${topic}”` : ""}`;
}

function update({ runs, selected, fresh, entries, visits, draft }: RunPanelUpdate): void {
  const run = runs.find(({ id }) => id === selected);
  if (!run) return;
  shown = selected;
  const options = runs.map((other) => ({ value: String(other.id), text: `${nameOf(other)}${other === run ? "" : ` (${other.status})`}` }));
  setOptions(runMenu, options.reverse(), String(selected));
  waiting = runs.find((other) => other !== run && other.question);
  toWaiting.hidden = !waiting;
  toWaiting.textContent = waiting ? `${waiting.title} waits for you` : "";
  activity.show(run.activity);
  if (status.textContent !== run.status) status.textContent = status.dataset.status = run.status;
  stop.disabled = run.ended;
  saveTest.disabled = !run.saveable;
  goOn.hidden = !run.canGoOn;
  conversation.update(entries, fresh);
  conversation.showGrowing(draft && draftRow(draft));
  trace.update(visits, fresh);
  if (fresh) inspector.show({ type: "inspection", ended: run.ended });
  for (const id of forms.keys()) {
    if (!runs.some(({ question }) => question?.id === id)) forms.delete(id);
  }
  showQuestion(run);
}

function markInspected(): void {
  for (const row of trace.element.querySelectorAll("li")) row.ariaCurrent = row.dataset.visit === String(inspector.visit?.number) ? "true" : null;
}

function showQuestion({ id: run, question }: RunSummary): void {
  if (!question) {
    questionArea.replaceChildren();
    return;
  }
  const reply = (answer: Answer) => send({ type: "answer", question: question.id, answer });
  const pickFiles = (field: string) => send({ type: "pickFiles", run, question: question.id, field });
  const form = forms.get(question.id) ?? questionForm(question, reply, pickFiles);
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
window.addEventListener("message", ({ data }: MessageEvent<RunPanelUpdate | PickedFiles | Inspection>) => {
  if (data.type === "inspection") {
    inspector.show(data);
    markInspected();
    return;
  }
  if (data.type === "picked") {
    const form = forms.get(data.question);
    if (form) attachFiles(form, data.field, data.paths);
    return;
  }
  requestAnimationFrame(() => send({ type: "drawn" }));
  update(data);
});

document.body.append(
  html("header", { class: "toolbar" }, runMenu, status, toWaiting, html("span", { class: "spacer" }), goOn, stop, again, saveTest),
  html(
    "main",
    {},
    html("div", { class: "dialogue" }, conversation.element, activity.element, questionArea),
    inspector.element,
    html("aside", { class: "trace" }, html("h2", {}, "Trace"), trace.element),
  ),
);
send({ type: "loaded" });
