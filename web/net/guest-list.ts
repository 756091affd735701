// The guests that this browser has played as, in every world that has been at this address.
import { factsOf } from "./token-facts.ts";

export const GUESTS_KEY = `wayfare-guests:${new URL(".", location.href).pathname}`;

export interface Guest {
  token: string;
  playing: boolean;
}

/** The latest first. */
export function guests(): Guest[] {
  const all: Guest[] = JSON.parse(localStorage.getItem(GUESTS_KEY) ?? "[]");
  return all.filter(({ token }) => factsOf(token).expiresAtMs > Date.now());
}

export function keepGuests(all: Guest[]): void {
  localStorage.setItem(GUESTS_KEY, JSON.stringify(all));
}
