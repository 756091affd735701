import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { refresh } from "./requests.ts";

/** Something that is done only once the operator has said so. */
export interface Action {
  question: string;
  consequence: string;
  /** On the button. */
  verb: string;
  destructive?: boolean;
  fields?: ComponentChildren;
  /** Is given the fields' values by name, and gives what to tell the operator. */
  run(values: Record<string, string>): Promise<string>;
}

export type Propose = (action: Action) => void;

export function Field({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: its child is the control
    <label>
      <span>{label}</span>
      {children}
    </label>
  );
}

export function Confirmation({ action, onEnd }: { action: Action; onEnd(outcome?: string): void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [trouble, setTrouble] = useState<string>();
  const [busy, setBusy] = useState(false);
  useLayoutEffect(() => dialog.current?.showModal(), []);

  async function submit(form: HTMLFormElement): Promise<void> {
    setBusy(true);
    try {
      onEnd(await action.run(Object.fromEntries(new FormData(form)) as Record<string, string>));
    } catch (error) {
      setTrouble((error as Error).message);
    }
    setBusy(false);
    refresh();
  }

  return (
    <dialog ref={dialog} class="card" aria-labelledby="question" onClose={() => onEnd()}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void submit(event.currentTarget);
        }}
      >
        <h2 id="question">{action.question}</h2>
        <p class="note">{action.consequence}</p>
        {action.fields}
        {trouble && (
          <p class="trouble" role="alert">
            {trouble}
          </p>
        )}
        <footer>
          <button type="button" onClick={() => onEnd()}>
            Cancel
          </button>
          <button type="submit" class={action.destructive ? "danger" : "primary"} disabled={busy}>
            {busy ? "Working…" : action.verb}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
