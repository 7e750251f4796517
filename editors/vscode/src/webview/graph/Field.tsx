import { useState, type KeyboardEvent } from "react";

interface Props {
  label: string;
  value: string;
  /** Is called when the user leaves a changed field, or presses Enter in it. What was typed stays if it resolves to false. */
  commit: (text: string) => Promise<boolean>;
  placeholder?: string;
  choices?: string[];
  isCode?: boolean;
}

/** A text field that shows the board's value until something else is typed. */
export function Field({ label, value, commit, placeholder, choices, isCode }: Props) {
  const [draft, setDraft] = useState<{ text: string; isSent?: boolean }>();
  const lines = value.split("\n").length;

  async function send() {
    if (!draft || draft.isSent) return;
    const sent = { ...draft, isSent: true };
    setDraft(sent);
    if (draft.text === value || (await commit(draft.text))) setDraft((now) => (now === sent ? undefined : now));
  }

  const common = {
    "aria-label": label,
    "data-unsent": draft ? "" : undefined,
    className: isCode ? "code" : undefined,
    value: draft?.text ?? value,
    placeholder,
    spellCheck: false,
    onChange: ({ target }: { target: { value: string } }) => setDraft({ text: target.value }),
    onBlur: () => void send(),
    onKeyDown({ key, ctrlKey, metaKey, nativeEvent }: KeyboardEvent) {
      if (key === "Enter" && !nativeEvent.isComposing && (lines === 1 || ctrlKey || metaKey)) void send();
      if (key === "Escape") setDraft(undefined);
    },
  };
  if (lines > 1) return <textarea {...common} rows={Math.min(lines, 6)} wrap="off" />;
  return (
    <>
      <input {...common} list={choices && `choices of ${label}`} />
      {choices && (
        <datalist id={`choices of ${label}`}>
          {choices.map((choice) => (
            <option key={choice} value={choice} />
          ))}
        </datalist>
      )}
    </>
  );
}
