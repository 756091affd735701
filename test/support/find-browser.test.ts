import { join } from "node:path";
import { expect, test } from "vitest";
import { ensureBrowser } from "./find-browser.ts";

/** `installs` gives the file that a command with that word in it leaves behind. Every other install fails. */
function machineWith(platform, files, installs = {}, env = {}) {
  const ran = [];
  const run = (command) => {
    ran.push(command.join(" "));
    const word = Object.keys(installs).find((key) => command.includes(key));
    return Boolean(word && files.push(installs[word]));
  };
  const works = (path) => files.some((file) => join(file) === join(path));
  const folders = { PATH: "/usr/bin:/bin", "PROGRAMFILES(X86)": "C:/Old", LOCALAPPDATA: "C:/Ann" };
  return {
    platform,
    env: { ...folders, ...env },
    home: "/Users/ann",
    works,
    run,
    ran,
    downloaded: () => "/cache/chrome",
  };
}

test.each([
  ["linux", "/usr/bin/microsoft-edge"],
  ["linux", "/opt/google/chrome/chrome"],
  ["darwin", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"],
  ["darwin", "/Users/ann/Applications/Chromium.app/Contents/MacOS/Chromium"],
  ["win32", "C:/Old/Microsoft/Edge/Application/msedge.exe"],
  ["win32", "C:/Ann/Google/Chrome/Application/chrome.exe"],
])("on %s, %s is used and nothing is installed", (platform, file) => {
  const machine = machineWith(platform, [file]);
  expect([join(ensureBrowser(machine)), machine.ran]).toEqual([join(file), []]);
});

test.each([
  ["linux", "dnf", "/usr/bin/chromium-browser"],
  ["darwin", "brew", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"],
  ["win32", "winget", "C:/Ann/Google/Chrome/Application/chrome.exe"],
  ["linux", "--no-shell", "/cache/chrome"],
])("on %s without one, installing stops at %s, which works", (platform, word, file) => {
  const machine = machineWith(platform, [], { [word]: file });
  expect([join(ensureBrowser(machine)), machine.ran.at(-1)]).toEqual([join(file), expect.stringContaining(word)]);
});

test("where nothing can be installed, or CHROMIUM names no browser, the tests fail", () => {
  expect(() => ensureBrowser(machineWith("linux", []))).toThrow("No browser could be installed");
  expect(() => ensureBrowser(machineWith("linux", ["/bin/chromium"], {}, { CHROMIUM: "/gone" }))).toThrow("/gone");
});
