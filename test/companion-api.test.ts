import { decode } from "fast-png";
import { decodeJwt } from "jose";
import { expect, onTestFinished, test, vi } from "vitest";
import { createCompanion, openNotebook } from "../src/companion/index.ts";
import { FLOOD, OAKFORD, STONEGATE, serveVale } from "./support/companion-world.ts";

const soon = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });
const NEARBY = { x: 60.5, y: 20.5 };

test("every route of the OpenAPI document refuses a stranger, and shows another account nothing of the first", async () => {
  const { call, player } = await serveVale();
  const [ada, bo] = [await player("ada"), await player("bo")];
  await ada.api.put("routes", "secret", { name: "secret way", waypoints: [NEARBY] });
  await ada.api.travel(ada.id, { route: "secret" });
  await soon(async () => expect(await ada.api.journeyEnds()).toHaveLength(1));
  const state = async () => [await ada.api.entities(), await ada.api.list("routes"), await ada.api.journeyEnds()];
  const before = await state();

  const { body: document } = await call(undefined, "GET", "/openapi.json");
  const values = { id: ada.id, collection: "routes", key: "secret", map: "vale", level: 1, x: 0, y: 0, index: 0 };
  const operations = Object.entries(document.paths).flatMap(([template, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ template, method: method.toUpperCase(), operation })),
  );
  expect(operations).toHaveLength(22);
  for (const { template, method, operation } of operations) {
    const path = template.replace("/api/v1", "").replace(/{(\w+)}/g, (_, name) => values[name]);
    const open = operation.security?.length === 0;
    const body = operation.requestBody && (open ? { code: "guess" } : { waypoints: [OAKFORD] });
    const what = `${method} ${template}`;
    expect(operation.responses.default.content, what).toHaveProperty(["application/problem+json"]);
    for (const token of [undefined, "not.a.token"]) {
      const refusal = await call(token, method, path, body);
      expect([refusal.status, refusal.type.split(";")[0]], what).toEqual([401, "application/problem+json"]);
    }
    if (open) continue;
    const answer = await bo.call(method, path, body);
    const hers = template.includes("{id}") || (method === "GET" && template.includes("{key}"));
    expect(answer.status, what).toBe(hers ? 404 : 200);
    if (answer.status === 200)
      expect(JSON.stringify(answer.body ?? ""), what).not.toMatch(new RegExp(`secret way|"ada"|"id":${ada.id}\\b`));
  }
  expect(await state()).toEqual(before);
});

test("a write reaches the game on its socket and the companion on its stream, and nobody else", async () => {
  const { player } = await serveVale();
  const [ada, bo] = [await player("ada"), await player("bo")];
  const [hers, his] = [ada.listen(), bo.listen()];
  const notebooks = [ada.client, hers.stream].map((feed) => openNotebook(ada.api, feed));
  onTestFinished(() => notebooks.forEach((notebook) => void notebook.close()));
  const [inGame, onPhone] = notebooks.map((notebook) => notebook.collection("routes"));
  await Promise.all([inGame.ready, onPhone.ready, soon(() => expect(hers.heard.heartbeat).toHaveLength(1))]);

  await inGame.put("east", { waypoints: [OAKFORD, STONEGATE] });
  await soon(() => expect(onPhone.entries.get("east")?.value.name).toBe("Oakford → Stonegate"));
  const { value, revision } = onPhone.entries.get("east");
  await onPhone.put("east", { ...value, name: "<i>塩</i> 🧂" }, { revision });
  await vi.waitFor(() => expect(inGame.entries.get("east").value.name).toBe("<i>塩</i> 🧂"), { timeout: 10_000 });
  await expect(inGame.delete("east", { revision })).rejects.toMatchObject({ code: "conflict", status: 409 });
  await inGame.put("east", { ...value, name: " " });
  expect(inGame.entries.get("east")).toEqual({ key: "east", value, revision: 3 });
  await inGame.delete("east");
  await soon(() => expect(hers.heard.notebook.map((change) => change.revision)).toEqual([1, 2, 3, 4]));
  expect([onPhone.entries.size, his.heard.notebook]).toEqual([0, []]);
});

test("a journey is ordered by its route's key after logout, and its end waits for the player", async () => {
  const { player } = await serveVale();
  const ada = await player("ada");
  ada.client.close();
  const { stream, heard } = ada.listen();
  await ada.api.put("routes", "east", { waypoints: [STONEGATE] });
  const { journey } = await ada.api.travel(ada.id, { route: "east" });
  expect(journey).toMatchObject({ name: "To Stonegate", route: "east", waypoints: [STONEGATE] });
  await soon(() => expect(heard.progress.at(-1)?.entities[0].journey.etaMs).toBeGreaterThan(0));
  expect((await ada.api.journey(ada.id)).ahead.at(-1)).toMatchObject(STONEGATE);
  stream.close();

  await soon(async () => expect(await ada.api.journeyEnds()).toHaveLength(1));
  const end = { number: 1, entity: ada.id, reason: "arrived", route: "east", map: "vale", at: STONEGATE };
  const [back, caughtUp, restored] = [0, 1, 50].map((afterEnd) => ada.listen({ afterEnd }).heard);
  await soon(() => expect([back["journey-end"], restored["journey-end"]]).toMatchObject([[end], [end]]));
  await ada.api.travel(ada.id, { waypoints: [OAKFORD] });
  expect((await ada.api.stop(ada.id)).journey).toBeNull();
  await soon(() => expect(caughtUp["journey-end"]).toMatchObject([{ number: 2, reason: "stopped" }]));
});

test("previews, blockages and tiles show only what an account has seen", async () => {
  const { player } = await serveVale();
  const [ada, bo] = [await player("ada"), await player("bo")];
  const lengthFor = async ({ api, id }) => (await api.preview(id, { waypoints: [STONEGATE] })).length;
  expect(await lengthFor(ada)).toBeCloseTo(360, 0);
  expect([await ada.api.journey(ada.id), await ada.api.blockages()]).toEqual([null, []]);

  await ada.client.me.travelTo({ x: 188.5, y: 20.5 });
  await soon(async () =>
    expect(await ada.api.blockages()).toEqual([{ map: "vale", edge: "west-east", learnedBy: "sight" }]),
  );
  expect(await lengthFor(ada)).toBeGreaterThan(450);
  expect(await lengthFor(bo)).toBeCloseTo(360, 0);
  expect(await bo.api.blockages()).toEqual([]);

  const { data } = decode(await (await bo.api.tile("vale", { level: 0, x: 0, y: 0 })).arrayBuffer());
  const isBlue = (x, y) => data[4 * (256 * y + x) + 2] > data[4 * (256 * y + x)];
  expect([195, 196, 203, 204].map((x) => isBlue(x, 100))).toEqual([false, true, true, false]);
  expect(isBlue(FLOOD.x, FLOOD.y)).toBe(false);
  expect([isBlue(200, 20), data[4 * 256 * 199 + 3], data[4 * 256 * 200 + 3]]).toEqual([false, 255, 0]);
  expect((await bo.api.chart("vale")).roads[1]).toEqual({
    id: "west-east",
    kind: "bridge",
    points: [190.5, 210.5].map((x) => ({ x, y: 20.5 })),
  });
});

test("a repeat under the same key does nothing more", async () => {
  const { player } = await serveVale({}, {}, 1);
  const ada = await player("ada");
  const keyed = { "idempotency-key": "once" };
  await ada.api.travel(ada.id, { waypoints: [STONEGATE] });
  for (const _ of [1, 2])
    await ada.call("PUT", `/entities/${ada.id}/journey`, { waypoints: [NEARBY], append: true }, keyed);
  expect((await ada.api.journey(ada.id)).waypoints).toHaveLength(2);
  await ada.call("PUT", `/entities/${ada.id}/journey`, { waypoints: [OAKFORD], append: true }, keyed);
  expect((await ada.api.journey(ada.id)).waypoints).toMatchObject([STONEGATE, NEARBY, OAKFORD]);

  await ada.call("PUT", "/notebook/preferences/sound", 1, keyed);
  await ada.api.put("preferences", "sound", 2);
  expect((await ada.call("PUT", "/notebook/preferences/sound", 1, keyed)).body.changed).toBe(false);
  expect((await ada.call("PUT", "/notebook/preferences/tune", 1, keyed)).body.changed).toBe(true);
  expect((await ada.api.list("preferences")).entries.map(({ value }) => value)).toEqual([2, 1]);
});

test("the preview of an addition goes by the journey under way, and leaves that as it is", async () => {
  const { player } = await serveVale({}, {}, 0.01);
  const { api, id } = await player("ada");
  const addition = { waypoints: [NEARBY], append: true };
  expect((await api.preview(id, addition)).length).toBeCloseTo(40, -1);
  await api.travel(id, { waypoints: [STONEGATE] });
  expect((await api.preview(id, addition)).length).toBeCloseTo(360 + 320, -1);
  expect((await api.journey(id)).waypoints).toHaveLength(1);
});

test("a wrong body is refused with the field's name, and nothing changes", async () => {
  const { player } = await serveVale();
  const ada = await player("ada");
  const journey = `/entities/${ada.id}/journey`;
  const cases = [
    [journey, { waypoints: [NEARBY, { x: "east", y: 1 }] }, "waypoints[1].x"],
    [journey, '{"waypoints":[{"x":1e999,"y":1}]}', "waypoints[0].x"],
    [journey, { waypoints: [{ x: 5000, y: 1 }] }, "waypoints[0]"],
    [journey, { waypoints: [{ ...NEARBY, map: "moon" }] }, "waypoints[0].map"],
    [journey, { waypoints: [] }, "waypoints"],
    [journey, { waypoints: Array(65).fill(NEARBY) }, "waypoints"],
    [journey, { waypoints: [NEARBY], route: "both" }, "waypoints"],
    [journey, { waypoints: [NEARBY], append: true }, "append"],
    [journey, "{", "body"],
    [journey, undefined, "body"],
    ["/entities/first/journey", { waypoints: [NEARBY] }, "id"],
    ["/notebook/routes/r", { name: 5, waypoints: [NEARBY] }, "name"],
    ["/notebook/routes/r?revision=", { waypoints: [NEARBY] }, "revision"],
    [`/notebook/marks/${"k".repeat(129)}`, { at: NEARBY }, "key"],
    ["/notebook/routes/r", { waypoints: [NEARBY, { ...NEARBY, map: "moon" }] }, "waypoints[1].map"],
    ["/notebook/marks/m", { at: { ...NEARBY, map: "__proto__" } }, "at.map"],
    ["/notebook/marks/%zz", { at: NEARBY }, "address"],
    ["/notebook/pets/rex", { legs: "four" }, "legs"],
    ["/notebook/preferences/p", undefined, "body"],
  ];
  for (const [path, body, field] of cases) {
    const answer = await ada.call("PUT", path, body);
    expect(answer.body, `${path} ${JSON.stringify(body)}`).toMatchObject({ status: 400, errors: [{ field }] });
    expect([answer.status, answer.body.detail]).toEqual([400, expect.stringContaining(field)]);
  }
  expect((await ada.call("PUT", journey, "x=1", { "content-type": "text/plain" })).body.code).toBe("not-json");
  expect((await ada.call("PUT", journey, { route: "none" })).status).toBe(404);
  expect((await ada.call("GET", "/nothing")).body.code).toBe("unknown-route");
  expect((await ada.api.revisions()).collections.map(({ revision }) => revision)).toEqual([0, 0, 0, 0]);
  expect([await ada.api.journey(ada.id), await ada.api.journeyEnds()]).toEqual([null, []]);
});

test("each limit is refused by its name, and binds only the account that passed it", async () => {
  const { player } = await serveVale({ limits: { previewsPerMinute: 1, tilesPerMinute: 1, streams: 1 } });
  const [ada, bo] = [await player("ada"), await player("bo")];
  const route = { name: "r", waypoints: [NEARBY] };
  const limitOf = async (...request) => {
    const { status, body } = await ada.call(...request);
    return [status, body?.limit?.name, body?.limit?.value];
  };
  for (let i = 0; i < 32; i++) await ada.api.put("routes", `r${i}`, route);
  expect(await limitOf("PUT", "/notebook/routes/more", route)).toEqual([409, "maxEntries", 32]);
  expect((await ada.api.put("routes", "r0", { ...route, name: "again" })).revision).toBe(33);
  const preference = ["PUT", "/notebook/preferences/p"];
  expect(await limitOf(...preference, ["é".repeat(9000)])).toEqual([413, "maxBytes", 16_384]);
  expect(await limitOf(...preference, ["x".repeat(300_000)])).toEqual([413, "bodyBytes", 262_144]);
  expect(await limitOf(...preference, "[".repeat(5000) + "]".repeat(5000))).toEqual([400, "depth", 32]);

  const preview = ({ id }) => ["POST", `/entities/${id}/preview`, { waypoints: [NEARBY] }];
  const tile = () => ["GET", "/maps/vale/tiles/1/0/0"];
  for (const [name, request] of Object.entries({ previewsPerMinute: preview, tilesPerMinute: tile })) {
    expect((await ada.call(...request(ada))).status).toBe(200);
    expect(await limitOf(...request(ada))).toEqual([429, name, 1]);
    expect((await bo.call(...request(bo))).status).toBe(200);
  }
  const { stream } = ada.listen();
  await soon(() => expect(stream.status).toBe("connected"));
  expect(await limitOf("GET", "/events")).toEqual([429, "streams", 1]);
  stream.close();
  await soon(async () => expect((await ada.call("GET", "/events")).status).toBe(200));
});

test("odd keys and text are kept as they are, and long lists page", async () => {
  const { player } = await serveVale();
  const ada = await player("ada");
  const keys = ["__proto__", "constructor", "a/b?c#d%2F", "مسار", "🐺".repeat(64), "' OR 1=1 --", "a;b", "\0\n"];
  const value = JSON.parse('{"__proto__":{"polluted":true},"text":"<script>\\u0000\\n\\u2028\\ud800"}');
  const onSocket = [];
  ada.client.on("notebook", (change) => onSocket.push(JSON.stringify(change.value)));
  for (const key of keys) await ada.api.put("preferences", key, value);
  await soon(() => expect(onSocket).toEqual(keys.map(() => JSON.stringify(value))));

  const entries = [];
  for (let query = "?limit=2"; query; ) {
    const { body } = await ada.call("GET", `/notebook/preferences${query}`);
    entries.push(...body.entries);
    query = body.cursor && `?limit=2&cursor=${encodeURIComponent(body.cursor)}`;
  }
  expect(entries.map(({ key }) => key).toSorted()).toEqual(keys.toSorted());
  expect(JSON.stringify(entries[0].value)).toBe(JSON.stringify(value));
  expect((await ada.api.put("preferences", "nothing", null)).value).toBeNull();
  for (const name of ["__proto__", "constructor"]) {
    expect((await ada.call("PUT", `/notebook/${name}/polluted`, true)).body.code).toBe("unknown-collection");
    expect((await ada.call("GET", `/maps/${name}`)).body.code).toBe("unknown-map");
  }
  expect({}.polluted).toBeUndefined();
});

test("a pairing code signs in one device, once", async () => {
  const { url, player } = await serveVale();
  const ada = await player("ada");
  const { code } = await ada.api.startPairing();
  const tries = await Promise.allSettled([1, 2].map(() => createCompanion(url).redeemPairing(code)));
  expect(tries.map(({ value, reason }) => value?.account ?? reason.code).toSorted()).toEqual(["ada", "bad-code"]);
  const { token } = tries.find(({ value }) => value).value;
  expect(await createCompanion(url, { token }).account()).toEqual({
    account: "ada",
    title: "Vale",
    maps: ["vale"],
    stationaryKinds: [],
  });
});

test("pairing cannot stretch a token's life", async () => {
  const { url, server } = await serveVale({ pairedDays: 10 }, { authenticate: (token) => ({ sesame: "ali" })[token] });
  const codeOf = async (token) => (await createCompanion(url, { token }).startPairing()).code;
  const redeem = async (code) => (await createCompanion(url).redeemPairing(code)).token;
  const brief = await server.issueToken("ada", 1);
  const [code, { exp }] = [await codeOf(brief), decodeJwt(brief)];
  await expect(redeem(code.replace(String(exp), String(exp + 1)))).rejects.toMatchObject({ code: "bad-code" });
  expect(decodeJwt(await redeem(code)).exp).toBe(exp);
  for (const token of [await server.issueToken("ada", 100), "sesame"]) {
    const days = (decodeJwt(await redeem(await codeOf(token))).exp - Date.now() / 1000) / 86_400;
    expect(days).toBeCloseTo(10, 1);
  }
});

test("the server's own authenticate and list of origins hold for the API", async () => {
  const authenticate = (token) => (token === "sesame" ? "ali" : undefined);
  const { call } = await serveVale({ pairedDays: 0 }, { authenticate, origins: ["https://game.example"] });
  const from = (origin, method = "GET") => call("sesame", method, "/account", undefined, { origin });
  const listed = await from("https://game.example");
  expect([listed.body.account, listed.headers.get("access-control-allow-origin")]).toEqual([
    "ali",
    "https://game.example",
  ]);
  expect((await from("https://game.example", "OPTIONS")).headers.get("access-control-allow-methods")).toContain("PUT");
  expect((await from("https://other.example")).body.code).toBe("forbidden-origin");
  expect((await call("sesame", "POST", "/pairings")).body.code).toBe("no-pairing");
});
