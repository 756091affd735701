import { expect, it } from "vitest";
import { subprotocolsFor, tokenIn } from "./socket.ts";

it.each([undefined, "a.b-c_d", "with spaces, commas and ☃ ???>>>"])(
  "carries the token %s in the subprotocols",
  (token) => {
    const offered = subprotocolsFor(token);
    for (const name of offered) expect(name).toMatch(/^[\w.-]+$/);
    expect(tokenIn(offered.join(", "))).toBe(token);
  },
);

it("does not take a garbled token for a guest", () => {
  expect(tokenIn("wayfare, token.!")).toBe("");
});
