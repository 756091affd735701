using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading.Tasks;

namespace Wayfare.Tests
{
    /// <summary>A transport and a clock that a test works by hand, and the client that uses them.</summary>
    internal sealed class ScriptedServer : ITransport
    {
        public readonly List<string> Sent = new();
        public readonly List<string> Opened = new();
        public readonly List<Task<OrderEnd>> Orders = new();
        public readonly WayfareClient Client;
        public IConnectionListener Listener = null!;
        public Exception? OpenFailure;
        public double NowMs;
        public bool KeepsSent = true;
        public int Disposals;

        public ScriptedServer(IEnumerable<string>? messages = null)
        {
            Client = new WayfareClient("http://world.test", Options);
            Client.State.Link.OpenIfDue(0);
            foreach (string message in messages ?? Array.Empty<string>()) Deliver(message);
        }

        public ClientOptions Options => new() { Transport = this, Clock = () => NowMs };

        public static List<Value> Read(string file) => File.ReadLines(file).Select(JsonReader.Parse).ToList();

        public static string[] MessagesOf(string file) =>
            Read(file).Where(step => !step["receive"].IsNone).Select(step => step["receive"].AsText()).ToArray();

        public static Point PointOf(Value json) =>
            new(
                json["x"].AsNumber(),
                json["y"].AsNumber(),
                json["z"].IsNone ? null : json["z"].AsNumber(),
                TextOf(json["map"]));

        public static string? TextOf(Value json) => json.IsNone ? null : json.AsText();

        public static TravelOptions TravelOptionsOf(Value json) =>
            new()
            {
                Append = json["append"] == true,
                Nearest = json["nearest"] == true,
                Name = TextOf(json["name"]),
                Route = TextOf(json["route"]),
            };

        /// <summary>Turns each <c>{ hex }</c> into bytes.</summary>
        public static Value Revive(Value json) => json.Kind switch
        {
            ValueKind.List => Value.List(json.AsList(), Revive),
            ValueKind.Record when !json["hex"].IsNone => Convert.FromHexString(json["hex"].AsText()),
            ValueKind.Record =>
                Value.Record(json.AsRecord().Select(member => (member.Name, Revive(member.Value))).ToArray()),
            _ => json,
        };

        public IConnection Open(Uri address, IReadOnlyList<string> subprotocols, IConnectionListener listener)
        {
            Opened.Add(string.Join(" ", subprotocols));
            if (OpenFailure is not null) throw OpenFailure;
            Listener = listener;
            return new Connection(this);
        }

        public void Deliver(string hex) => Listener.OnMessage(Convert.FromHexString(hex));

        /// <summary>Does all of a session's step but the update.</summary>
        public void Prepare(Value step)
        {
            NowMs = step["at"].AsNumber();
            if (!step["call"].IsNone) Call(step["call"].AsList());
            if (!step["receive"].IsNone) Deliver(step["receive"].AsText());
        }

        public void Wait(double ms)
        {
            for (double end = NowMs + ms; NowMs < end; Client.Update()) NowMs += 50;
        }

        private void Call(IReadOnlyList<Value> call)
        {
            TravelOptions OptionsAt(int index) => TravelOptionsOf(call.ElementAtOrDefault(index).Or(Value.Record()));
            switch (call[0].AsText())
            {
                case "steer": Client.Steer(call[1].AsNumber(), call[2].AsNumber()); break;
                case "jump": Client.Jump(); break;
                case "control": Client.Control(call[1].AsInteger()); break;
                case "send": Client.Send(call[1].AsText(), Revive(call[2])); break;
                case "travelTo": Orders.Add(Client.TravelToAsync(call[1].AsList(PointOf), OptionsAt(2).Nearest)); break;
                case "travel":
                    Orders.Add(Client.TravelAsync(call[1].AsInteger(), call[2].AsList(PointOf), OptionsAt(3)));
                    break;
                default: throw new InvalidDataException($"There is no call {call[0]}.");
            }
        }

        private sealed class Connection : IConnection
        {
            private readonly ScriptedServer _server;

            public Connection(ScriptedServer server) => _server = server;

            public void Send(ReadOnlySpan<byte> message)
            {
                if (_server.KeepsSent) _server.Sent.Add(Convert.ToHexString(message).ToLowerInvariant());
            }

            public void Dispose() => _server.Disposals++;
        }
    }
}
