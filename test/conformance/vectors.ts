// Makes the protocol's conformance vectors.
import { resolve } from "node:path";
import { decodeCommand } from "../../src/protocol/commands.ts";
import { recordMalformed } from "./malformed-cases.ts";
import { toLine } from "./player.ts";
import { recordSessions } from "./sessions.ts";
import { recordSteering } from "./steering-cases.ts";

export const VECTORS_FOLDER = resolve("clients/vectors");

/** Of all that the client sent, the last command of each type and length. */
function commandsIn(sessions) {
  const sent = Object.values(sessions).flatMap((steps) => steps.flatMap((step) => step.sent ?? []));
  const cases = sent.map((bytes) => ({ command: decodeCommand(Buffer.from(bytes, "hex")), bytes }));
  return [...new Map(cases.map((each) => [`${each.command.type} ${each.bytes.length}`, each])).values()];
}

/** The text of each file, by its name. */
export async function makeVectors(seed = 1): Promise<Record<string, string>> {
  const sessions = await recordSessions(seed);
  const files = {
    ...Object.fromEntries(Object.entries(sessions).map(([name, steps]) => [`session-${name}`, steps])),
    commands: commandsIn(sessions),
    steering: await recordSteering(seed),
    malformed: recordMalformed(sessions, seed),
  };
  return Object.fromEntries(
    Object.entries(files).map(([name, lines]) => [`${name}.jsonl`, `${lines.map(toLine).join("\n")}\n`]),
  );
}
