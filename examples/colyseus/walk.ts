// Joins the room, walks round the wall, and prints what a renderer would draw.
import { joinYard } from "./join.ts";

const { room, client } = await joinYard(process.argv[2] ?? "http://127.0.0.1:2567");
room.onMessage("chat", ({ from, text }) => console.log(`${from}: ${text}`));
room.send("chat", "off to see the hens");

const frames = setInterval(() => client.update(performance.now()), 16);
const reports = setInterval(() => {
  const { me, entities } = client;
  if (me) console.log(`${me.gait} ${me.facing8} at ${me.x.toFixed(1)},${me.y.toFixed(1)}, ${entities.size} in view`);
}, 500);

const end = await client.me?.travelTo({ x: 14.5, y: 1.5 });
console.log(`${end?.reason} at ${end?.at.x},${end?.at.y}`);

clearInterval(frames);
clearInterval(reports);
await room.leave();
