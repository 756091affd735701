import { expect, onTestFinished, test } from "vitest";
import { DOUBLE_TAP_MS, faultsOf, launchBrowser, untilDrawn } from "../support/browser.ts";
import { folderWith, movingAiMap, serve } from "../support/command.ts";
import { serveVale } from "../support/companion-world.ts";

const PHONE = { viewport: { width: 390, height: 780 }, isMobile: true, hasTouch: true };
const NAME = "<img src=x> wasd 道 🐺";

const tab = (page, name) => page.getByRole("tab", { name }).click();
const press = (page, name) => page.getByRole("button", { name }).click();
const row = (page, text) => page.locator(".planner .row", { hasText: text });

test("the viewer and a phone share a notebook, and the phone travels on when the viewer is closed", async () => {
  const folder = folderWith({ "field.map": movingAiMap(Array(48).fill(".".repeat(48))) });
  const { url } = await serve(folder, ["field.map", "--creatures", "0", "--data", "data"]);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const viewer = await browser.newPage({ viewport: { width: 760, height: 560 } });
  const phone = await browser.newPage(PHONE);
  const faults = [viewer, phone].map(faultsOf);
  for (const page of [viewer, phone]) page.setDefaultTimeout(60_000);

  await viewer.goto(url);
  await untilDrawn(viewer);
  await press(viewer, /Map$/);
  await tab(viewer, "Phone");
  await viewer.getByRole("img", { name: /QR code/ }).waitFor();
  const invitation = await viewer.getByRole("link", { name: "Open it here" }).getAttribute("href");
  await phone.goto(invitation);
  await phone.getByText("Live").waitFor();
  await phone.locator(".leaflet-tile-loaded").first().waitFor();
  expect(phone.url()).toBe(`${url}/companion`);

  // In the viewer by keyboard alone.
  await viewer.getByRole("application").focus();
  await viewer.keyboard.press("Enter");
  await viewer.getByLabel("The route's name").pressSequentially(NAME);
  await viewer.keyboard.press("Enter");
  await tab(phone, "Routes");
  await row(phone, NAME).getByRole("button").first().tap();
  expect(await phone.locator(".planner img").count()).toBe(0);

  await press(phone, "Rename");
  await phone.getByLabel("New name").fill("");
  await press(phone, "Rename");
  await row(viewer, /\d+, \d+ → \d+, \d+/).waitFor();
  // Forget comes up under the finger that has just pressed Rename.
  await phone.waitForTimeout(DOUBLE_TAP_MS);
  await press(phone, /^Forget/);
  await phone.waitForTimeout(DOUBLE_TAP_MS);
  await press(phone, /^Really forget/);
  await viewer.getByText("No saved routes yet").waitFor();

  const { x, y } = await phone.locator(".pin.chosen").boundingBox();
  const { x: left, width } = await phone.locator(".leaflet-tile-loaded").first().boundingBox();
  expect(width).toBeGreaterThan(0);
  // Towards the middle of the map, whose side is 48 of the tile's 256 pixels.
  await phone.touchscreen.tap(x + (x < left + (width * 24) / 256 ? 110 : -90), y + 10);
  await phone.getByText(/\d+ s · \d+ m/).waitFor();
  await phone.getByLabel("The route's name").fill("Stroll");
  await press(phone, "Save route");
  await row(viewer, "Stroll").waitFor();

  await viewer.close();
  await press(phone, /^Send .* along Stroll/);
  await phone
    .getByRole("log")
    .getByText(/arrived · Stroll/)
    .waitFor();
  await phone.reload();
  await tab(phone, /News\s*1/);
  await row(phone, "arrived").waitFor();
  expect(faults).toEqual([[], []]);

  const stranger = await browser.newPage(PHONE);
  await stranger.goto(invitation);
  await stranger.getByRole("alert").getByText("The code has been used").waitFor();
});

test("a phone shows a blockage once it is known, keeps marks and turns a route round, by keyboard", async () => {
  const { url, player } = await serveVale();
  const { api, id, token } = await player("ada");
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const phone = await browser.newPage(PHONE);
  phone.setDefaultTimeout(60_000);
  const faults = faultsOf(phone);
  const enter = (name) => phone.getByRole("button", { name }).press("Enter");
  await phone.goto(`${url}/companion/#token=${token}`);
  await phone.locator(".pin.site", { hasText: "Oakford" }).waitFor();

  await phone.getByRole("tab", { name: "Creatures" }).press("ArrowRight");
  await phone.getByLabel("A place").selectOption("Stonegate");
  await enter("Add place");
  await phone.getByText("4 s · 360 m").waitFor();
  await enter("Save route");
  await row(phone, "Oakford → Stonegate").waitFor();
  await phone.locator("[role=tabpanel]:focus").waitFor();
  await enter("Reverse");
  await row(phone, "Stonegate → Oakford").waitFor();
  expect((await api.list("routes")).entries[0].value.waypoints.map(({ x }) => x)).toEqual([380.5, 20.5]);

  await phone.getByRole("tab", { name: "Routes" }).press("ArrowRight");
  await phone.getByLabel("The mark's name").fill(NAME);
  await enter("Add mark");
  await phone.locator(".pin.mark", { hasText: NAME }).waitFor();
  expect(await phone.locator(".planner img, .pin.blocked").count()).toBe(0);
  await api.travel(id, { waypoints: [{ x: 188.5, y: 20.5 }] });
  await row(phone, "Blocked bridge").waitFor();
  await phone.locator(".pin.blocked").waitFor();
  expect(faults).toEqual([]);
});
