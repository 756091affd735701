using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Wayfare.Tests
{
    /// <summary>The conformance vectors, which clients/vectors/README.md describes.</summary>
    internal static class VectorTests
    {
        public static void Run(string folder)
        {
            List<Value> Read(string name) => ScriptedServer.Read(Path.Combine(folder, $"{name}.jsonl"));
            var sessions = Directory.GetFiles(folder, "session-*.jsonl").ToDictionary(
                file => Path.GetFileNameWithoutExtension(file), ScriptedServer.MessagesOf);
            foreach (string name in sessions.Keys) Check.Case(name, () => Read(name).ForEach(new SessionPlayer().Take));
            Check.Case("commands", () => Read("commands").ForEach(WriteCommand));
            Check.Case("steering", () => Steer(Read("steering")));
            Check.Case(
                "malformed",
                () =>
                    Read("malformed").ForEach(each => CloseOn(each, sessions[$"session-{each["session"].AsText()}"])));
            Check.Case("damage never throws", () => SurviveDamage(sessions.Values.ToArray()));
        }

        private static void WriteCommand(Value vector)
        {
            var server = new ScriptedServer();
            server.Client.State.Link.OnMessage();
            CommandSender sender = server.Client.State.Sender;
            Value command = ScriptedServer.Revive(vector["command"]);
            long Whole(string name) => command[name].AsInteger();
            IReadOnlyList<Point> Points(string name) => command[name].AsList(ScriptedServer.PointOf);
            IReadOnlyList<TerrainTile> Tiles() => command["chunks"].AsList(tile =>
                new TerrainTile(
                    (int)tile["x"].AsInteger(),
                    (int)tile["y"].AsInteger(),
                    tile["hash"].AsInteger(),
                    Array.Empty<Chunk>(),
                    0));
            switch (command["type"].AsText())
            {
                case "hello": sender.Hello(Whole("tick")); break;
                case "holds": sender.Holds(Tiles()); break;
                case "resync": sender.Resync(Whole("ask"), Tiles()); break;
                case "ping": sender.Ping(Whole("ping")); break;
                case "steer":
                    sender.Steer(
                        Whole("seq"),
                        Whole("epoch"),
                        (int)Whole("input"),
                        command["deckYaw"].IsNone ? null : (int)Whole("deckYaw"));
                    break;
                case "click":
                    sender.Click(
                        Whole("seq"),
                        Whole("epoch"),
                        Points("waypoints"),
                        command["nearest"].AsBoolean(),
                        Points("leg"));
                    break;
                case "travel":
                    sender.Travel(
                        Whole("seq"), Whole("id"), Points("waypoints"), ScriptedServer.TravelOptionsOf(command));
                    break;
                case "control": sender.Control(Whole("seq"), Whole("id")); break;
                case "message": sender.Message(Whole("seq"), command["body"].AsBytes(), SeenOf(command["seen"])); break;
                case "echo": sender.Echo(Whole("probe")); break;
            }
            Check.Equal(vector["bytes"].AsText(), server.Sent.Single());
        }

        private static Seen SeenOf(Value json)
        {
            var seen = new Seen();
            if (json.IsNone) return seen;
            double TickBefore(Value beats) => (json["beat"].AsNumber() - beats.AsNumber()) / Motion.TickBeats;
            foreach (Value frame in json["frames"].AsList())
            {
                seen.OnDrawn(TickBefore(frame["shown"]));
                seen.OnFrame((long)TickBefore(frame["age"]));
            }
            seen.OnDrawn(TickBefore(0));
            return seen;
        }

        private static void Steer(List<Value> vectors)
        {
            WayfareClient client = null!;
            foreach (Value vector in vectors)
            {
                if (!vector["ground"].IsNone)
                {
                    client = new ScriptedServer(vector["ground"].AsList(hex => hex.AsText())).Client;
                    client.Update();
                    continue;
                }
                var stepper = new Stepper(client.Kinds.Single(kind => kind.Name == vector["kind"]));
                Value start = vector["start"];
                var body = new Body(start["x"].AsInteger(), start["y"].AsInteger(), (int)start["layer"].AsInteger());
                Obstacle[] solids = vector["solids"]
                    .AsList(
                        solid =>
                            new Obstacle(
                                solid["x"].AsInteger(),
                                solid["y"].AsInteger(),
                                stepper.ReachTo(solid["radius"].AsNumber())))
                    .ToArray();
                foreach (Value step in vector["steps"].AsList())
                {
                    long input = step.AsList()[0].AsInteger(), stride = step.AsList()[1].AsInteger();
                    stepper.Step(ref body, (int)input, stepper.StrideAt(body, stride), solids);
                    long[] made =
                        { input, stride, body.X, body.Y, body.Layer, stepper.FloorUnder(body), body.Z, body.Rise };
                    Value actual = Value.List(made.SkipLast(body.IsInAir ? 0 : 2), number => number);
                    Check.That(
                        actual == step,
                        $"{vector["kind"]} on cells of {client.Terrain.CellSize} m: expected {step}, got {actual}");
                }
            }
        }

        private static void CloseOn(Value vector, string[] messages)
        {
            var server =
                new ScriptedServer(messages.Take((int)vector["after"].AsInteger()).Append(vector["receive"].AsText()));
            WayfareException? error = null;
            server.Client.Closed += closed => error = closed;
            server.Client.Update();
            Check.That(vector["closes"] == error?.Code, $"{vector}: {error}");
            Check.Equal(error is null ? 0 : 1, server.Disposals);
        }

        /// <summary>
        /// Unlike the vectors, this goes on steering and drawing after the damage, which may have been read as
        /// something else.
        /// </summary>
        private static void SurviveDamage(string[][] sessions)
        {
            var random = new Random(1);
            int closed = 0;
            for (int round = 0; round < 1000; round++)
            {
                var server = new ScriptedServer { KeepsSent = false };
                server.Client.Steer(1, 0.5);
                foreach (string message in sessions[round % sessions.Length])
                {
                    byte[] bytes = Convert.FromHexString(message);
                    while (random.Next(8) == 0) bytes[random.Next(bytes.Length)] ^= (byte)(1 << random.Next(8));
                    server.Listener.OnMessage(bytes);
                    server.Wait(50);
                }
                if (server.Client.Status == ConnectionStatus.Closed) closed++;
            }
            Check.That(closed > 500, $"only {closed} closed");
        }
    }
}
