// A list that is searched by typing. It serves for node types, ports, names and the menu.
import { useEffect, useState, type KeyboardEvent } from "react";
import { create } from "zustand";
import type { Point } from "../../protocol";
import { renderMarkdown } from "../run/markdown";

export interface Choice<T> {
  label: string;
  detail?: string;
  /** Markdown, which is shown while the choice is the active one. */
  doc?: string;
  isDimmed?: boolean;
  value: T;
}

interface Question<T> {
  title: string;
  choices: Choice<T>[] | Promise<Choice<T>[]>;
  /** Makes a value of a text that is no choice's label. */
  other?: (text: string) => T;
  text?: string;
  /** Where on the page it opens. */
  at?: Point;
}

interface Asked extends Question<unknown> {
  id: number;
  answer: (value?: unknown) => void;
}

const mostShown = 200;
const useAsked = create<{ asked?: Asked }>(() => ({}));
let lastId = 0;

/** Resolves to undefined if the user cancels. */
export function pick<T>(question: Question<T>): Promise<T | undefined> {
  useAsked.getState().asked?.answer();
  const focused = document.activeElement as HTMLElement | null;
  return new Promise((resolve) => {
    const id = ++lastId;
    const answer = (value?: unknown) => {
      if (useAsked.getState().asked?.id !== id) return;
      useAsked.setState({ asked: undefined });
      focused?.focus({ preventScroll: true });
      resolve(value as T | undefined);
    };
    useAsked.setState({ asked: { ...question, id, answer } });
  });
}

export function prompt(title: string, text: string): Promise<string | undefined> {
  return pick({ title, text, choices: [], other: (typed) => typed });
}

/** The choices that have the text, the best first. A typed name that is allowed comes before all that are not exactly it. */
function matching(choices: Choice<unknown>[], text: string, other?: (text: string) => unknown): Choice<unknown>[] {
  const sought = text.toLowerCase();
  const rank = ({ label, detail = "", doc = "" }: Choice<unknown>) => {
    const name = label.toLowerCase();
    return [label === text, name.startsWith(sought), name.includes(sought), `${detail} ${doc}`.toLowerCase().includes(sought)].indexOf(true);
  };
  const found = choices.filter((choice) => rank(choice) >= 0).sort((a, b) => rank(a) - rank(b));
  if (other && text && found[0]?.label !== text) found.unshift({ label: text, detail: choices.length > 0 ? "a new name" : "Enter", value: other(text) });
  return found.slice(0, mostShown);
}

export function Picker() {
  const asked = useAsked((state) => state.asked);
  return asked && <Dialog key={asked.id} {...asked} />;
}

function Dialog({ title, choices, other, text: initial = "", at, answer }: Asked) {
  const [loaded, setLoaded] = useState(Array.isArray(choices) ? choices : undefined);
  const [text, setText] = useState(initial);
  const [active, setActive] = useState(0);
  useEffect(() => void Promise.resolve(choices).then(setLoaded), [choices]);
  const shown = matching(loaded ?? [], text.trim(), other);
  const doc = shown[active]?.doc;

  // Enter may come before the choices do.
  async function accept() {
    const chosen = matching(await choices, text.trim(), other)[active];
    if (chosen) answer(chosen.value);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Enter") void accept();
    else if (event.key === "Escape") answer();
    else if (event.key === "ArrowDown") setActive((active + 1) % (shown.length || 1));
    else if (event.key === "ArrowUp") setActive((active + shown.length - 1) % (shown.length || 1));
    else if (event.key !== "Tab") return;
    event.preventDefault();
  }

  // A menu moves back by as much of itself as would be off the page.
  const place = at && { left: at.x, top: at.y, translate: `min(0px, 100vw - ${at.x}px - 100%) min(0px, 100vh - ${at.y}px - 100%)` };
  return (
    <div className="veil" onMouseDown={({ target, currentTarget }) => target === currentTarget && answer()}>
      <div className={at ? "picker menu" : "picker"} style={place} role="dialog" aria-label={title} onKeyDown={onKeyDown} tabIndex={-1}>
        {!at && <p className="muted">{title}</p>}
        <input
          autoFocus
          role="combobox"
          aria-label={title}
          aria-expanded
          aria-controls="choices"
          aria-activedescendant={`choice-${active}`}
          placeholder={at && title}
          value={text}
          onFocus={({ target }) => target.select()}
          onChange={({ target }) => {
            setText(target.value);
            setActive(0);
          }}
        />
        <div className="picker-body">
          <ul id="choices" role="listbox">
            {shown.map(({ label, detail, isDimmed, value }, index) => (
              <li
                key={index}
                id={`choice-${index}`}
                role="option"
                aria-selected={index === active}
                className={isDimmed ? "dimmed" : undefined}
                ref={index === active ? scrollTo : undefined}
                onMouseMove={() => setActive(index)}
                onClick={() => answer(value)}
              >
                <span className="label">{label}</span>
                <span className="detail">{detail}</span>
              </li>
            ))}
            {shown.length === 0 && !other && <li className="muted">{loaded ? "Nothing fits." : "Loading…"}</li>}
          </ul>
          {doc !== undefined && <Markdown key={doc} text={doc} />}
        </div>
      </div>
    </div>
  );
}

function scrollTo(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: "nearest" });
}

export function Markdown({ text }: { text: string }) {
  return <div className="doc" ref={(element) => element?.replaceChildren(renderMarkdown(text))} />;
}
