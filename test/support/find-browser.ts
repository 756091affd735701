// Finds a browser for the tests, or installs one. As a global set-up, it fails the run where it can do neither.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

const COMMANDS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"];
const MAC_APPS = ["Google Chrome", "Chromium", "Microsoft Edge"];
const WINDOWS_FILES = [
  "Google/Chrome/Application/chrome.exe",
  "Chromium/Application/chrome.exe",
  "Microsoft/Edge/Application/msedge.exe",
];
const LINUX_FILES = ["/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge", "/snap/bin/chromium"];

const thisMachine = {
  platform: process.platform,
  env: process.env,
  home: homedir(),
  isRoot: process.getuid?.() === 0,
  // Ubuntu has a chromium-browser that only says to install a snap. On Windows, --version would open a window.
  works: (path) => existsSync(path) && (process.platform === "win32" || spawnSync(path, ["--version"]).status === 0),
  run([program, ...args]) {
    console.log(`The tests need a browser, and none is installed. Running: ${[program, ...args].join(" ")}`);
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    return spawnSync(program, args, { stdio: "inherit", env }).status === 0;
  },
  downloaded: () => createRequire(import.meta.url)("playwright-core").chromium.executablePath(),
};

function placesOn({ platform, env, home }) {
  if (platform === "win32") {
    const folders = [env.PROGRAMFILES, env["PROGRAMFILES(X86)"], env.LOCALAPPDATA].filter(Boolean);
    return WINDOWS_FILES.flatMap((file) => folders.map((folder) => join(folder, file)));
  }
  const onPath = COMMANDS.flatMap((name) => (env.PATH ?? "").split(":").map((folder) => join(folder, name)));
  if (platform !== "darwin") return [...onPath, ...LINUX_FILES];
  const apps = MAC_APPS.flatMap((app) =>
    ["/", home].map((top) => join(top, `Applications/${app}.app/Contents/MacOS/${app}`)),
  );
  return [...apps, ...onPath];
}

/** Each is a list of commands. The last needs no rights, and downloads into Playwright's cache. */
function waysToInstall({ platform, isRoot }) {
  const asRoot = (line) => [...(isRoot ? [] : ["sudo", "-n"]), ...line.split(" ")];
  const managers = {
    win32: [["winget install --exact --id Google.Chrome --silent".split(" ")]],
    darwin: [["brew install --cask google-chrome".split(" ")]],
    linux: [
      ["apt-get update", "apt-get install -y --no-install-recommends chromium fonts-dejavu-core"],
      ["dnf install -y chromium"],
      ["zypper --non-interactive install chromium"],
      ["pacman -S --noconfirm chromium"],
      ["apk add chromium chromium-swiftshader font-dejavu"],
    ].map((lines) => lines.map(asRoot)),
  };
  const playwright = join(dirname(createRequire(import.meta.url).resolve("playwright-core")), "cli.js");
  return [...(managers[platform] ?? []), [[process.execPath, playwright, "install", "--no-shell", "chromium"]]];
}

export function ensureBrowser(machine = thisMachine): string {
  const named = machine.env.CHROMIUM;
  if (named && !machine.works(named)) throw new Error(`CHROMIUM names ${named}, which is no browser that runs.`);
  const find = () => placesOn(machine).find(machine.works) ?? [machine.downloaded()].find(machine.works);
  let found = named || find();
  for (const commands of waysToInstall(machine)) found ??= commands.every(machine.run) ? find() : undefined;
  if (found) return found;
  throw new Error("No browser could be installed. Install Chrome, Chromium or Edge, or put its path in CHROMIUM.");
}

export default function setUp() {
  process.env.CHROMIUM = ensureBrowser();
}
