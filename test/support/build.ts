import { execSync } from "node:child_process";

/** Brings dist/ up to date before the tests that run it. CI builds once, since its suites share dist/ at the same time. */
export default function build() {
  if (!process.env.WAYFARE_BUILT) execSync("npm run --silent build", { stdio: "inherit" });
}
