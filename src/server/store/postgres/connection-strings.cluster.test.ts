import { execFileSync } from "node:child_process";
import { chmodSync, chownSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { afterAll, beforeAll, expect, test } from "vitest";
import { queryPostgres, startPostgres } from "../../../../test/support/services.ts";
import { connectPostgres, PATIENT } from "./postgres-database.ts";

let postgres: Awaited<ReturnType<typeof startPostgres>>;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres?.remove());

/** "tls", "plain", or the error's message. */
async function connectionTo(url: string) {
  const database = await connectPostgres(url, PATIENT);
  const query = sql`select ssl from pg_stat_ssl where pid = pg_backend_pid()`;
  return database
    .read(async ({ db }) => ((await query.execute(db)).rows[0].ssl ? "tls" : "plain"))
    .catch((error) => error.message)
    .finally(() => database.close());
}

const withQuery = (query: string) => connectionTo(`${postgres.url}?${query}`);

test("a socket's folder is taken in each way of writing it", async () => {
  const { password, port, folder } = postgres;
  for (const rest of [
    `wayfare:${password}@/postgres?host=${folder}&port=${port}&sslmode=require`,
    `wayfare:${password}@:${port}/postgres?host=${folder}`,
    `wayfare:${password}@${encodeURIComponent(folder)}:${port}/postgres`,
    `/postgres?host=${folder}&port=${port}&user=wayfare&password=${password}`,
  ]) {
    expect(await connectionTo(`postgresql://${rest}`)).toBe("plain");
  }
});

test("each sslmode means what it means to psql, before and after the server has a certificate of its own making", async () => {
  expect([await withQuery(""), await withQuery("sslmode=prefer")]).toEqual(["plain", "plain"]);
  expect(await withQuery("sslmode=require")).toContain("does not support SSL");
  expect(await connectionTo(postgres.url.replace(postgres.password, "password"))).toContain(
    "password authentication failed",
  );

  const [key, certificate, rules] = ["server.key", "server.crt", "pg_hba.conf"].map((name) =>
    join(postgres.folder, "data", name),
  );
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=elsewhere".split(" ");
  execFileSync("openssl", [...request, "-keyout", key, "-out", certificate], { stdio: "ignore" });
  chownSync(key, statSync(rules).uid, statSync(rules).gid);
  chmodSync(key, 0o600);
  await queryPostgres(postgres.url, "alter system set ssl = on");
  writeFileSync(rules, "hostssl all all 127.0.0.1/32 scram-sha-256\n");
  await postgres.stop();
  await postgres.start();

  for (const query of [
    "",
    "sslmode=allow",
    "sslmode=require&channel_binding=require",
    `sslmode=verify-ca&sslrootcert=${certificate}`,
  ]) {
    expect([query, await withQuery(query)]).toEqual([query, "tls"]);
  }
  for (const query of [
    "sslmode=verify-full",
    "sslrootcert=system",
    "sslmode=verify-ca",
    `sslmode=verify-full&sslrootcert=${certificate}`,
  ]) {
    expect(await withQuery(query)).toContain("sslrootcert=FILE");
  }
  expect(await withQuery("sslmode=disable")).toContain("no encryption");
  expect(await connectionTo(postgres.url.replace(postgres.password, "wrong"))).toContain(
    "password authentication failed",
  );
});
