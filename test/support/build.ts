import { execSync } from "node:child_process";

/** Brings dist/ up to date before the tests that run it. */
export default function build() {
  execSync("npm run --silent build", { stdio: "inherit" });
}
