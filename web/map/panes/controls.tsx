// The small parts that the panes share.

import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { MAX_NAME_LENGTH } from "wayfare/companion";
import { tellTrouble } from "../../ui/troubles.ts";
import type { Loaded } from "../hooks.ts";

interface AwaitedProps {
  what: string;
  loaded: Loaded<unknown>;
  children: ComponentChildren;
}

/** Stands in for something that has not come: `children` while it may yet, and else the reason and a retry. */
export function Awaited({ what, loaded: { error, retry }, children }: AwaitedProps): VNode {
  return (
    <div class="awaited">
      <p class="hint" role={error ? "alert" : "status"}>
        {error ? `${what} did not arrive. ${tellTrouble(error)}` : children}
      </p>
      {error && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

interface RowProps {
  title: string;
  detail: string;
  current?: boolean;
  onPick(): void;
  children?: ComponentChildren;
}

export function Row({ title, detail, current = false, onPick, children }: RowProps): VNode {
  return (
    <li class={current ? "row current" : "row"}>
      <button type="button" class="lead" aria-current={current} onClick={onPick}>
        <b dir="auto">{title}</b>
        <small>{detail}</small>
      </button>
      {children}
    </li>
  );
}

interface NameFormProps {
  label: string;
  placeholder: string;
  action: string;
  /** Given a name to change, the field takes the focus. */
  initial?: string;
  /** Resolves to whether the name was taken, which empties the field. */
  onSubmit(name: string): Promise<boolean>;
  onCancel?(): void;
}

export function NameForm({ label, placeholder, action, initial, onSubmit, onCancel }: NameFormProps): VNode {
  const [name, setName] = useState(initial ?? "");
  const [busy, setBusy] = useState(false);
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (initial === undefined) return;
    field.current?.focus();
    field.current?.select();
  }, []);
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    if (await onSubmit(name.trim())) setName("");
    setBusy(false);
  };
  return (
    <form class="bar" onSubmit={submit}>
      <input
        ref={field}
        dir="auto"
        aria-label={label}
        placeholder={placeholder}
        maxLength={MAX_NAME_LENGTH}
        value={name}
        onInput={({ currentTarget }) => setName(currentTarget.value)}
        onKeyDown={({ key }) => key === "Escape" && onCancel?.()}
      />
      <button type="submit">{action}</button>
    </form>
  );
}

/** It takes a second press, since nothing brings back what is forgotten. */
export function ForgetButton({ name, onForget }: { name: string; onForget(): void }): VNode {
  const [armed, setArmed] = useState(false);
  const text = armed ? "Really forget" : "Forget";
  return (
    <button
      type="button"
      class={armed ? "danger" : undefined}
      aria-label={`${text} ${name}`}
      onClick={() => (armed ? onForget() : setArmed(true))}
      onBlur={() => setArmed(false)}
    >
      {text}
    </button>
  );
}
