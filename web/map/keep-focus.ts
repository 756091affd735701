import type { RefObject } from "preact";
import { useEffect, useRef } from "preact/hooks";

/** When the control that has the focus goes, as Send does once pressed, the pane takes it, so a keyboard keeps its place. */
export function useKeptFocus(): RefObject<HTMLDivElement | null> {
  const root = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const planner = root.current as HTMLElement;
    let focused: Element | undefined;
    planner.addEventListener("focusin", ({ target }) => {
      focused = target as Element;
    });
    const changes = new MutationObserver(() => {
      if (!focused || focused.isConnected) return;
      focused = undefined;
      if (document.activeElement === document.body) planner.querySelector<HTMLElement>("[role=tabpanel]")?.focus();
    });
    changes.observe(planner, { childList: true, subtree: true });
    return () => changes.disconnect();
  }, []);
  return root;
}
