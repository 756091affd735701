import { keptToken } from "./token.ts";

/** Asks the server that served the page. Without a body it is a GET. Rejects with the server's own words and `code`. */
export async function ask<Answer>(path: string, body: object | undefined): Promise<Answer> {
  const token = keptToken();
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers: {
      ...(body && { "content-type": "application/json" }),
      ...(token && { authorization: `Bearer ${token}` }),
    },
  });
  if (response.ok) return response.json();
  const refusal: { message?: string; code?: string } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(refusal.message ?? `The server answered ${response.status}.`), { code: refusal.code });
}
