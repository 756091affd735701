using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Wayfare.Tests
{
    /// <summary>
    /// What the C# client does that the vectors do not cover: threads, tasks, reconnection and a caller's mistakes.
    /// </summary>
    internal static class BehaviourTests
    {
        private static readonly IncomingMessage<string> Word = new("word", value => value.AsText());
        private static string[] _session = Array.Empty<string>(), _messages = Array.Empty<string>();

        public static async Task RunAsync(string folder)
        {
            _session = ScriptedServer.MessagesOf(Path.Combine(folder, "session-values.jsonl"));
            // A token, a welcome and the first frames.
            _messages = _session[..4];
            await Check.CaseAsync("events wait for the first update, on its thread", EventsWaitAsync);
            Check.Case("a connection that is refused or cancelled is closed", RefusalsClose);
            Check.Case("it reconnects with its token after a loss or a silence", Reconnects);
            Check.Case("a transport that throws is tried again", TransportThrows);
            Check.Case("after a slow frame, handlers find the state that their events are about", SlowFrame);
            Check.Case("an update ends although messages keep coming", UpdateEnds);
            Check.Case("a handler that throws loses no event, and stops no message", HandlerThrows);
            Check.Case("handlers that always throw hold no event back", HandlersAlwaysThrow);
            Check.Case("no handler hears a message after one has disposed of the client", HandlerDisposes);
            Check.Case("a message that has changed its type closes the client", TypeChanges);
            Check.Case("like ships share their kind", () => ShipsShare(Path.Combine(folder, "session-sea.jsonl")));
            Check.Case("a click outranks a jump", () => ClickAfterJump(Path.Combine(folder, "session-sea.jsonl")));
            Check.Case("orders end with cancellation and disposal", OrdersEnd);
            Check.Case("a caller's mistakes are named", Mistakes);
            Check.Case("addresses", Addresses);
            Check.Case("axes", AxesAgree);
        }

        private static ScriptedServer Joined()
        {
            var server = new ScriptedServer(_messages);
            server.Client.Update();
            return server;
        }

        private static async Task EventsWaitAsync()
        {
            var server = new ScriptedServer();
            Task<WayfareClient> joining = WayfareClient.ConnectAsync("http://world.test", server.Options);
            await Task.Run(() => Array.ForEach(_messages, server.Deliver));
            using WayfareClient client = await joining;
            var threads = new List<int>();
            client.EntityEntered += _ => threads.Add(Environment.CurrentManagedThreadId);
            client.TokenReceived += _ => threads.Add(Environment.CurrentManagedThreadId);
            Check.That(client.Me is not null && threads.Count == 0);
            client.Update();
            Check.That(threads.SequenceEqual(Enumerable.Repeat(Environment.CurrentManagedThreadId, 2)));
        }

        private static void RefusalsClose()
        {
            var server = new ScriptedServer();
            Task joining = WayfareClient.ConnectAsync("http://world.test", server.Options);
            server.Listener.OnClosed(new IOException("refused"));
            Check.Equal("unreachable", Check.Throws<WayfareException>(joining.GetAwaiter().GetResult).Code);
            using var cancellation = new CancellationTokenSource(10);
            Check.Throws<OperationCanceledException>(() =>
                WayfareClient.ConnectAsync(
                    "http://world.test", server.Options, cancellation.Token).GetAwaiter().GetResult());
            Check.Equal(2, server.Disposals);
        }

        private static void Reconnects()
        {
            ScriptedServer server = Joined();
            var statuses = new List<ConnectionStatus>();
            server.Client.StatusChanged += statuses.Add;
            IConnectionListener old = server.Listener;
            old.OnClosed(null);
            server.Wait(350);
            Check.Equal("wayfare, wayfare token.Z3Vlc3Quw6k", string.Join(", ", server.Opened));
            old.OnMessage(new byte[] { 0x78 });
            Array.ForEach(_messages, server.Deliver);
            server.Wait(50);
            // A game that was suspended for a minute has not heard a minute's silence.
            server.NowMs += 60_000;
            server.Wait(13_000);
            Check.Equal(ConnectionStatus.Connected, server.Client.Status);
            server.Wait(2000);
            Check.Equal("Reconnecting Connected Reconnecting", string.Join(" ", statuses));
            Check.Equal((3, 2), (server.Opened.Count, server.Disposals));
        }

        private static void TransportThrows()
        {
            ScriptedServer server = Joined();
            server.OpenFailure = new IOException("no network");
            server.Listener.OnClosed(null);
            server.Wait(1000);
            Check.That(server.Opened.Count >= 3 && server.Client.Status == ConnectionStatus.Reconnecting);
            Task joining = WayfareClient.ConnectAsync("http://world.test", server.Options);
            Check.Equal(
                server.OpenFailure, Check.Throws<WayfareException>(joining.GetAwaiter().GetResult).InnerException);
        }

        private static void SlowFrame()
        {
            var server = new ScriptedServer(_messages.Concat(_session));
            var terrains = new HashSet<ClientTerrain>();
            var fields = new List<bool>();
            server.Client.Welcomed += () => terrains.Add(server.Client.Terrain);
            server.Client.FieldChanged += (entity, name, value) => fields.Add(entity[name] == value);
            server.Client.Update();
            // The session has two welcomes of its own.
            Check.Equal(3, terrains.Count);
            Check.That(fields.Count > 10 && fields.All(isCurrent => isCurrent));
        }

        private static void UpdateEnds()
        {
            ScriptedServer server = Joined();
            int tokens = 0;
            server.Client.TokenReceived += _ =>
            {
                server.NowMs += 100;
                if (++tokens < 100) server.Deliver(_messages[0]);
            };
            server.Deliver(_messages[0]);
            server.Client.Update();
            Check.Equal(2, tokens);
        }

        private static void TypeChanges()
        {
            var server = new ScriptedServer(_session);
            var codes = new List<string>();
            server.Client.On(new IncomingMessage<long>("word", value => value.AsInteger()), _ => codes.Add("heard"));
            server.Client.Closed += error => codes.Add(error.Code);
            server.Client.Update();
            Check.Equal("protocol-version", string.Join(" ", codes));
        }

        private static void ShipsShare(string file)
        {
            var server = new ScriptedServer(ScriptedServer.MessagesOf(file));
            var shares = new List<bool>();
            server.Client.EntityEntered += entity =>
            {
                EntityKind kind = server.Client.Kinds.Single(each => each.Name == entity.Kind.Name);
                if (entity.Hull is { } hull) shares.Add(kind.With(hull) == entity.Kind && entity.Kind != kind);
            };
            server.Client.Update();
            Check.That(shares.Count > 0 && shares.All(isShared => isShared));
        }

        private static void HandlerThrows()
        {
            var server = new ScriptedServer(_messages);
            int entered = 0;
            server.Client.Welcomed += () => throw new IOException();
            server.Client.EntityEntered += _ => entered++;
            Check.Throws<IOException>(server.Client.Update);
            Check.Equal((1, true), (entered, server.Client.Terrain.IsKnown(1, 1)));
            server.Client.Update();
            Check.Equal(1, entered);
        }

        private static void HandlersAlwaysThrow()
        {
            (int Events, int Words, int Thrown) Play(bool throws)
            {
                WayfareClient client = new ScriptedServer(_session).Client;
                int events = 0, words = 0;
                void Hear()
                {
                    events++;
                    if (throws) throw new IOException();
                }
                client.FieldChanged += (_, _, _) => Hear();
                client.MessageReceived += (_, _) => Hear();
                client.On(Word, _ => words++);
                if (!throws) client.Update();
                int thrown = throws ? Check.Throws<AggregateException>(client.Update).InnerExceptions.Count : 0;
                return (events, words, thrown);
            }
            var (events, words, _) = Play(false);
            Check.That(events > 10 && words > 0);
            Check.Equal((events, words, events), Play(true));
        }

        private static void HandlerDisposes()
        {
            WayfareClient client = new ScriptedServer(_session).Client;
            var late = new List<string>();
            client.MessageReceived += (name, _) =>
            {
                if (client.Status == ConnectionStatus.Closed) late.Add(name);
                if (name == Word.Name) client.Dispose();
            };
            client.On(Word, late.Add);
            client.Closed += error => late.Add(error.Code);
            client.Update();
            Check.Equal((ConnectionStatus.Closed, ""), (client.Status, string.Join(" ", late)));
        }

        private static void ClickAfterJump(string file)
        {
            bool Steers(bool clicks)
            {
                var server = new ScriptedServer();
                foreach (string message in ScriptedServer.MessagesOf(file).TakeWhile(_ => server.Client.Me is null))
                {
                    server.Deliver(message);
                    server.Client.Update();
                }
                server.Client.Jump();
                if (clicks) _ = server.Client.TravelToAsync(new Point(9, 3));
                server.Wait(200);
                return server.Sent.Any(hex => hex[0] == '4');
            }
            // A step of steering that followed the click would end its journey.
            Check.Equal((true, false), (Steers(clicks: false), Steers(clicks: true)));
        }

        private static void OrdersEnd()
        {
            ScriptedServer server = Joined();
            WayfareClient client = server.Client;
            using var cancellation = new CancellationTokenSource();
            Task cancelled = client.TravelToAsync(new Point(9, 3), cancellationToken: cancellation.Token);
            cancellation.Cancel();
            server.Sent.Clear();
            Check.That(!cancelled.IsCompleted);
            client.Update();
            Check.That(cancelled.IsCanceled && server.Sent.Single()[0] == '6', "a travel command stops it");
            server.Wait(100);
            Check.Equal(1, server.Sent.Count(hex => hex[0] == '6'));
            Task abandoned = client.TravelToAsync(new Point(9, 3));
            client.Dispose();
            client.Dispose();
            client.Update();
            Check.Equal("closed", Check.Throws<WayfareException>(abandoned.GetAwaiter().GetResult).Code);
            Check.Equal("not-connected", Check.Throws<WayfareException>(() => client.Send("word", "")).Code);
            Check.Equal((1, 1), (server.Opened.Count, server.Disposals));
        }

        private static void Mistakes()
        {
            ScriptedServer server = Joined();
            WayfareClient client = server.Client;
            string CodeOf(Action mistake) => Check.Throws<WayfareException>(mistake).Code;
            server.Sent.Clear();
            Check.Equal("unknown-message", CodeOf(() => client.Send("shout", "")));
            Check.Equal("message-too-large", CodeOf(() => client.Send("word", new string('a', 40_000))));
            Check.Equal("not-owned", CodeOf(() => client.Control(999)));
            Check.Equal(
                "too-many-waypoints", CodeOf(() => client.TravelToAsync(new Point[65]).GetAwaiter().GetResult()));
            Check.That(
                Check.Throws<ArgumentException>(() => client.Send("all", Value.Record())).Message.StartsWith(
                    "\"all.boolean\" must", StringComparison.Ordinal));
            Check.Throws<ArgumentException>(() => client.Steer(double.NaN, 0));
            Check.Throws<ArgumentException>(() => client.TravelToAsync(new Point(double.PositiveInfinity, 0)));
            Check.Throws<InvalidCastException>(() => client.Me!["text"].AsNumber());
            Check.That(server.Sent.Count == 0 && client.Me!["absent"].IsNone);
            Check.That(client.Terrain.IsBlocked(double.NaN, 1e300) && !client.Terrain.IsBlocked(1, 1));
            // However far away a click is, it is the zone that refuses it.
            _ = client.TravelToAsync(new Point(1e300, -1e300));
            server.Wait(200);
            Check.Equal(ConnectionStatus.Connected, client.Status);
        }

        private static void Addresses()
        {
            Check.Equal("ws://127.0.0.1:4650/play", Link.SocketAddress("http://127.0.0.1:4650/").AbsoluteUri);
            Check.Equal(
                "wss://[::1]/a%20b/play?c=d",
                Link.SocketAddress("https://[::1]/a b/index.html?c=d#token=e").AbsoluteUri);
            Check.Throws<ArgumentException>(() => Link.SocketAddress("localhost:4650"));
        }

        private static void AxesAgree()
        {
            var point = new Point(1, 2, -3);
            Check.Equal("(1, 2, -3) (1, 2) on inn", $"{point} {new Point(1, 2, map: "inn")}");
            Check.Equal(((1f, -3f, -2f), point), (Axes.ToUnity(point), Axes.FromUnity(1, -3, -2)));
            Check.Equal(((1f, -3f, 2f), point), (Axes.ToGodot(point), Axes.FromGodot(1, -3, 2)));
            Check.Equal(((1f, -2f), new Point(1, 2)), (Axes.ToUnity2D(point), Axes.FromUnity2D(1, -2)));
            Check.Equal(((16f, 32f), new Point(1, 2)), (Axes.ToGodot2D(point, 16), Axes.FromGodot2D(16, 32, 16)));
            for (double yaw = -3; yaw < 3; yaw += 0.7)
            {
                // Turned about y by an angle, Unity's forward is (sin, 0, cos) and Godot's is (−sin, 0, −cos).
                var ahead = new Point(Math.Cos(yaw), Math.Sin(yaw));
                float unity = Axes.YawToUnity(yaw) * MathF.PI / 180, godot = Axes.YawToGodot(yaw);
                Check.That(Axes.FromUnity(MathF.Sin(unity), 0, MathF.Cos(unity)).DistanceTo(ahead) < 1e-5);
                Check.That(Axes.FromGodot(-MathF.Sin(godot), 0, -MathF.Cos(godot)).DistanceTo(ahead) < 1e-5);
                float flat = Axes.YawToUnity2D(yaw) * MathF.PI / 180;
                Check.That(Axes.FromUnity2D(MathF.Cos(flat), MathF.Sin(flat)).DistanceTo(ahead) < 1e-5);
            }
        }
    }
}
