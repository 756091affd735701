using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Wayfare.Tests
{
    /// <summary>
    /// Takes the steps of a recorded session, and compares all that follows each with what the vectors say.
    /// </summary>
    internal sealed class SessionPlayer
    {
        /// <summary>What is drawn is written to four places.</summary>
        private const double Tolerance = 0.00011;

        private readonly ScriptedServer _server = new();
        private readonly List<Value> _events = new();
        private readonly HashSet<int> _endedOrders = new();

        public SessionPlayer()
        {
            Client.Welcomed += () => Note("welcome", Client.About);
            Client.EntityEntered += entity =>
                Note(
                    "enter",
                    entity.Id,
                    entity.Kind.Name,
                    Value.Record(entity.Kind.FieldNames.Select(name => (name, entity[name])).ToArray()));
            Client.EntityLeft += entity => Note("leave", entity.Id);
            Client.FieldChanged += (entity, name, value) => Note("field", entity.Id, name, value);
            Client.JourneyEnded += (id, end) => Note("journey-end", id, end.Reason, Value.List(Place(end.At)));
            Client.MessageReceived += (name, value) => Note("message", name, value);
            Client.NotebookChanged += change => Note("notebook", change);
            Client.TokenReceived += token => Note("token", token);
            Client.Closed += error => Note("close", error.Code);
            Client.ChunkChanged += (x, y, change) =>
            {
                if (change == ChunkChange.Dropped) Note("chunk", x, y, Word(change));
                else Note("chunk", x, y, Word(change), ChecksumOf(x, y));
            };
        }

        private WayfareClient Client => _server.Client;

        public void Take(Value step)
        {
            void Compare(string what, Value expected, Value actual, double tolerance = 0) =>
                Check.That(
                    IsClose(expected, actual, tolerance),
                    $"{what} at {step["at"]} ms:\nexpected {expected}\ngot      {actual}");
            _server.Prepare(step);
            Client.Update();
            foreach (var (order, nth) in _server.Orders.Select((order, nth) => (order, nth)))
            {
                if (order.IsCompleted && _endedOrders.Add(nth))
                    Note(
                        "order",
                        nth,
                        order.Exception?.InnerException is WayfareException error ? error.Code : order.Result.Reason);
            }
            Value events = ScriptedServer.Revive(step["events"].Or(Value.List()));
            if (!step["tracks"].IsNone) Compare("tracks", Value.List(step["tick"], step["tracks"]), DescribeTracks());
            Check.That(
                events.AsList().Count == _events.Count && events.AsList().All(_events.ToList().Remove),
                $"events at {step["at"]} ms:\nexpected {events}\ngot      {Value.List(_events.ToArray())}");
            Compare("sent", step["sent"].Or(Value.List()), Value.List(_server.Sent, hex => hex));
            foreach (var (name, expected) in step["drawn"].Or(Value.Record()).AsRecord())
                Compare(name, expected, DescribeDrawn(name), Tolerance);
            _events.Clear();
            _server.Sent.Clear();
        }

        private static bool IsClose(Value a, Value b, double tolerance) => (a.Kind, b.Kind) switch
        {
            (ValueKind.Number, ValueKind.Number) => Math.Abs(a.AsNumber() - b.AsNumber()) <= tolerance,
            (ValueKind.List, ValueKind.List) =>
                a.AsList().Count == b.AsList().Count
                    && a.AsList().Zip(b.AsList()).All(pair => IsClose(pair.First, pair.Second, tolerance)),
            _ => a == b,
        };

        private static string Word(Enum choice) =>
            Regex.Replace(choice.ToString(), "(?<=.)[A-Z]", "-$0").ToLowerInvariant();

        private static Value Maybe(double? number) => number is double some ? some : Value.None;

        private static int Bit(bool isSet) => isSet ? 1 : 0;

        private static Value[] Place(Point at) => new[] { at.X, at.Y, Maybe(at.Z), at.Map };

        private static Value DescribeOwned(Entity entity) =>
            entity.Journey is { } journey ? DescribeJourney(entity.Id, journey) : Value.List(entity.Id);

        private static Value DescribeJourney(long id, Journey journey) => Value.List(
            id,
            Value.List(journey.Waypoints, waypoint => Value.List(Place(waypoint))),
            journey.Next,
            Value.List(journey.Ahead, point => Value.List(Place(point.At).Append(point.IsThroughPortal).ToArray())),
            Maybe(journey.TimeLeft?.TotalMilliseconds),
            journey.IsPaused,
            journey.Name,
            journey.Route);

        private static Value DescribeEntity(Entity it) =>
            Value.List(
                it.Id,
                it.X,
                it.Y,
                it.Z,
                it.Yaw,
                it.Speed,
                it.TurnRate,
                Word(it.Gait),
                Word(it.Facing8),
                Bit(it.IsAirborne),
                Maybe(it.Aboard));

        private void Note(params Value[] parts) => _events.Add(Value.List(parts));

        private Value DescribeTracks()
        {
            FrameReader frames = Client.State.Frames!;
            var tracks = frames.Tracks.OrderBy(track => (track.Id, track.Channel));
            return Value.List(frames.Tick, Value.List(tracks, track =>
            {
                Motion motion = track.Motion;
                Prediction at = motion.Predict(frames.Tick);
                return Value.List(
                    track.Id, (int)track.Channel, at.X, at.Y, at.Vx, at.Vy, motion.FacingAt(at),
                    motion.Layer, Maybe(motion.Height), Bit(motion.IsDead), Bit(motion.IsPushed));
            }));
        }

        private Value DescribeDrawn(string name)
        {
            var route = new List<Point>();
            Client.GetRoute(route);
            return name switch
            {
                "me" => Maybe(Client.Me?.Id),
                "route" => Value.List(route, point => Value.List(point.X, point.Y)),
                "owned" => Value.List(Client.Owned.OrderBy(entity => entity.Id), DescribeOwned),
                _ => Value.List(Client.Entities.OrderBy(entity => entity.Id), DescribeEntity),
            };
        }

        private int ChecksumOf(int chunkX, int chunkY)
        {
            ClientTerrain terrain = Client.Terrain;
            var (left, top, width, height) = terrain.Bounds;
            int sum = 0;
            for (double y = Math.Max(top, 32 * chunkY); y < Math.Min(top + height, 32 * (chunkY + 1));
                y += terrain.CellSize)
            {
                for (double x = Math.Max(left, 32 * chunkX); x < Math.Min(left + width, 32 * (chunkX + 1));
                    x += terrain.CellSize)
                {
                    for (int layer = 0; layer < terrain.FloorCountAt(x, y); layer++)
                    {
                        Floor it = terrain.FloorAt(x, y, layer);
                        double[] values =
                        {
                            it.Height, it.Water, it.RiseX, it.RiseY, it.Cost,
                            double.IsFinite(it.Headroom) ? it.Headroom : -1,
                            it.Ladder, Bit(it.IsBlocked), it.Surface.Length,
                            (int)it.Walls, (int)it.OneWay, (int)it.Door,
                        };
                        var jumps = it.Jumps.SelectMany(jump => new[] { jump.Dx, jump.Dy, jump.Dz });
                        foreach (double value in values.Concat(jumps))
                            sum = sum * 31 + (int)Math.Floor(64 * value);
                    }
                }
            }
            return sum;
        }
    }
}
