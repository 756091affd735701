import { execFileSync } from "node:child_process";
import { chmodSync, chownSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { findProgram, freePort, queryPostgres, startPostgres } from "../../../../test/support/services.ts";
import { connectPostgres, PATIENT } from "./postgres-database.ts";

let postgres: Awaited<ReturnType<typeof startPostgres>>;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres?.remove());

/** "tls", "plain", or the error's message. */
async function connectionTo(url: string) {
  return ask(url, "select case when ssl then 'tls' else 'plain' end from pg_stat_ssl where pid = pg_backend_pid()");
}

const firstValue =
  (query: string) =>
  async ({ db }) =>
    Object.values((await sql.raw(query).execute(db)).rows[0])[0];

function ask(url: string, query: string) {
  return connectPostgres(url, PATIENT)
    .then((database) => database.read(firstValue(query)).finally(() => database.close()))
    .catch((error) => error.message);
}

test("hosts, addresses and names lead where they lead psql", async () => {
  const { password, port, folder } = postgres;
  const name = "my wörld/#?&+%41,@";
  await queryPostgres(postgres.url, `create database "${name}"`);
  const [user, coded, closed] = [`wayfare:${password}@`, encodeURIComponent(name), await freePort()];
  const query = "select current_database() || ' ' || coalesce(host(inet_server_addr()), 'socket')";
  for (const rest of [
    `${user}127.0.0.1:${port}/${coded}`,
    `${user}127.0.0.1:${port}/other?dbname=${coded}`,
    `w%61yfare:${password}@127.0.0.%31:${port}?%64bname=postgres`,
    `${user}127.0.0.1:${closed},127.0.0.1:${port}/postgres`,
    `${user}[::1]:${closed},${encodeURIComponent(folder)}:${port},127.0.0.1:${port}/postgres`,
    `${user}/postgres?host=127.0.0.1,127.0.0.1&port=${closed},${port}&target_session_attrs=read-write`,
    `${user}/postgres?host=${folder}/none,${folder}&port=${port}`,
    `${user}db.invalid:${port}/postgres?hostaddr=127.0.0.1`,
    `${user}/postgres?hostaddr=127.0.0.1&port=${port}`,
  ]) {
    const url = `postgresql://${rest}`;
    const psql = execFileSync(findProgram("psql", "postgresql"), ["-XAtc", query, url], { encoding: "utf8" });
    expect([rest, await ask(url, query)]).toEqual([rest, psql.trim()]);
  }
  expect(await ask(`postgresql://${user}a,b/postgres?hostaddr=127.0.0.1`, query)).toContain("as many");
  expect(await ask(`${postgres.url}?target_session_attrs=standby`, query)).toContain("read-write");
});

test("of several servers the one that can be written to is used, and another when that is lost", async () => {
  const other = await startPostgres();
  onTestFinished(() => other.remove());
  const setReadOnly = (value: string) =>
    queryPostgres(other.url, `alter database world1 set default_transaction_read_only = ${value}`);
  await Promise.all([postgres.createDatabase(), other.createDatabase()]);
  await setReadOnly("on");
  const url = `postgres://wayfare:${other.password}@127.0.0.1:${other.port},127.0.0.1:${postgres.port}/world1`;
  const database = await connectPostgres(url, PATIENT);
  onTestFinished(() => database.close());
  const port = () => database.read(firstValue("select inet_server_port()")).catch(() => undefined);
  expect(await port()).toBe(postgres.port);
  await postgres.stop();
  await setReadOnly("off");
  await expect.poll(port).toBe(other.port);
  await postgres.start();
});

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
  const named = (host: string) =>
    connectionTo(`${postgres.url}?host=${host}&hostaddr=127.0.0.1&sslmode=verify-full&sslrootcert=${certificate}`);
  expect([await named("elsewhere"), await named("localhost")]).toEqual(["tls", expect.stringContaining("cert's CN")]);
  expect(await withQuery("sslmode=disable")).toContain("no encryption");
  expect(await connectionTo(postgres.url.replace(postgres.password, "wrong"))).toContain(
    "password authentication failed",
  );
});
