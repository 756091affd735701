// `npm run bench -- <topic> [arguments]` runs bench/<topic>.ts. A topic's other files go in a folder of its name.
import { readdirSync } from "node:fs";

interface Topic {
  run(args: string[]): Promise<void>;
}

const topics = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(".ts") && file !== "main.ts")
  .map((file) => file.slice(0, -".ts".length));
const [name, ...args] = process.argv.slice(2);

if (topics.includes(name)) {
  const topic: Topic = await import(`./${name}.ts`);
  await topic.run(args);
} else {
  if (name !== undefined) {
    console.error(`There is no benchmark called "${name}".`);
    process.exitCode = 1;
  }
  console.log(`Usage: npm run bench -- <topic> [arguments]\nTopics: ${topics.join(", ")}`);
}
