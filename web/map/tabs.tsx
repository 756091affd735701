import type { VNode } from "preact";

/** Outlines in a box of 24. */
const ICONS = {
  Creatures: "M12 11a4 4 0 1 0 0-8 4 4 0 0 0 0 8ZM4 21c0-4 3.5-7 8-7s8 3 8 7",
  Plan: "M21 3 3 10.5l7.5 3 3 7.5Z",
  Routes:
    "M5 21a2 2 0 1 0 0-4 2 2 0 0 0 0 4ZM19 7a2 2 0 1 0 0-4 2 2 0 0 0 0 4ZM7 19h9a3.5 3.5 0 0 0 0-7H8a3.5 3.5 0 0 1 0-7h9",
  Marks: "M5 21V4h14l-3 4.5 3 4.5H5",
  News: "M4 17h16l-2-3V9A6 6 0 0 0 6 9v5ZM10 21h4",
  Phone: "M8 2h8a2 2 0 0 1 2 2v16a2 2 0 0 1-2 2H8a2 2 0 0 1-2-2V4a2 2 0 0 1 2-2ZM11 18h2",
};
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

export type TabName = keyof typeof ICONS;

interface TabsProps {
  names: TabName[];
  open: TabName;
  /** How much is new behind the last tab. */
  unread: number;
  onOpen(name: TabName): void;
}

export function Tabs({ names, open, unread, onOpen }: TabsProps): VNode {
  const step = ({ key, currentTarget }: KeyboardEvent): void => {
    if (!Object.hasOwn(STEPS, key)) return;
    const index = (names.indexOf(open) + STEPS[key] + names.length) % names.length;
    onOpen(names[index]);
    ((currentTarget as HTMLElement).children[index] as HTMLElement).focus();
  };
  return (
    <div class="tabs" role="tablist" onKeyDown={step}>
      {names.map((name) => (
        <button
          key={name}
          type="button"
          role="tab"
          aria-selected={name === open}
          tabIndex={name === open ? 0 : -1}
          onClick={() => onOpen(name)}
        >
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d={ICONS[name]} />
          </svg>
          {name}
          {name === names.at(-1) && unread > 0 && <span class="badge">{unread}</span>}
        </button>
      ))}
    </div>
  );
}
