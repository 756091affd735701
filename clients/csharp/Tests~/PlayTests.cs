using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Wayfare.Game;

namespace Wayfare.Tests
{
    /// <summary>Scenes in test/csharp/game.ts, served by the real command.</summary>
    internal static class PlayTests
    {
        /// <summary>The client's clock. Lock it to use it, since the transport's thread reads it too.</summary>
        private static readonly Stopwatch Clock = Stopwatch.StartNew();

        public static Task RunAsync(string scene, string address) => Check.CaseAsync(scene, async () =>
        {
            var options = new ClientOptions { Clock = ReadClock };
            if (scene == "wall") options.Transport = new DelayedTransport(100);
            using WayfareClient client = await WayfareClient.ConnectAsync(address, options);
            var scenes = new Dictionary<string, Action<WayfareClient>>
            {
                ["wall"] = AlongTheWall,
                ["door"] = ThroughTheDoor,
                ["restart"] = AcrossARestart,
                ["outage"] = DuringAnOutage,
                ["meeting"] = MeetJavaScript,
                ["messages"] = TypedMessages,
            };
            scenes[scene](client);
        });

        private static double ReadClock()
        {
            lock (Clock) return Clock.Elapsed.TotalMilliseconds;
        }

        private static void RunClock(bool runs)
        {
            lock (Clock)
            {
                if (runs) Clock.Start();
                else Clock.Stop();
            }
        }

        private static void Until(WayfareClient client, string what, Func<bool> holds)
        {
            for (var watch = Stopwatch.StartNew(); !holds(); client.Update())
            {
                Check.That(watch.Elapsed.TotalSeconds < 60, $"waited a minute for {what}, as {client.Me}");
                Check.That(client.Status != ConnectionStatus.Closed, $"closed with {client.State.Error}");
                Thread.Sleep(16);
            }
        }

        private static OrderEnd Finish(WayfareClient client, Task<OrderEnd> order)
        {
            Until(client, "an order's end", () => order.IsCompleted);
            return order.GetAwaiter().GetResult();
        }

        private static void AlongTheWall(WayfareClient client)
        {
            Until(
                client,
                "the ground and a pong",
                () => client.Terrain.IsKnown(40, 5) && client.RoundTrip.TotalMilliseconds >= 190);
            Entity me = client.Me!;
            DrivenEntity driven = client.State.Driven!;
            var (lastX, revision, hasJumped) = (me.X, driven.Revision, false);
            bool Watch()
            {
                Check.That(me.X >= lastX - 1e-9, $"pulled back from {lastX} to {me.X}");
                Check.That(me.Y >= 4.3, $"in the wall, at {me.Y}");
                (lastX, hasJumped) = (me.X, hasJumped || me.IsAirborne);
                // A server that is starved of CPU rightly drops steps that have waited a second, so wait for it.
                RunClock(me.X - driven.Report.Body.InMetres.X < 1.5);
                return true;
            }
            client.Steer(1, -1);
            Until(client, "the first step", () => Watch() && me.X > 5.5);
            Check.Equal(5.5, driven.Report.Body.InMetres.X);
            Until(client, "10 m of wall", () => Watch() && me.X > 16);
            Check.That(me.Y < 4.31 && me.Gait != Gait.Idle, $"{me} is not sliding along the wall");
            client.Steer(0, 0);
            Until(client, "the zone to agree", () => Watch() && Math.Abs(driven.Report.Body.InMetres.X - me.X) < 1e-9);
            Check.Equal(revision, driven.Revision);
            client.Jump();
            Until(client, "a jump and a landing", () => Watch() && hasJumped && !me.IsAirborne);
        }

        private static void ThroughTheDoor(WayfareClient client)
        {
            client.Update();
            int welcomes = 0;
            client.Welcomed += () => welcomes++;
            OrderEnd end = Finish(client, client.TravelToAsync(new Point(9, 5, map: "inn")));
            Check.Equal(
                ("arrived", 0.0, 1, 12),
                (end.Reason, end.At.DistanceTo(new Point(9, 5)), welcomes, client.Terrain.Bounds.Width));
            Until(client, "the drawing to settle", () => client.Me?.Position.DistanceTo(end.At) < 0.3);
            using var cancellation = new CancellationTokenSource();
            Task order = client.TravelToAsync(new Point(90, 20, map: "street"), cancellationToken: cancellation.Token);
            Until(client, "the street", () => welcomes == 2 && client.Me?.Journey is not null);
            cancellation.Cancel();
            Until(client, "a stop", () => order.IsCanceled && client.Me!.Journey is null);
            Check.That(client.Me!.X < 80, "it went on");
        }

        private static void AcrossARestart(WayfareClient client)
        {
            client.Update();
            var statuses = new List<ConnectionStatus>();
            client.StatusChanged += statuses.Add;
            long id = client.Me!.Id;
            client.Send(ToServer.Name, "Survivor");
            Task<OrderEnd> order = client.TravelToAsync(new Point(30.5, 20.5));
            Until(client, "the journey", () => client.Me?.Journey is not null);
            Console.WriteLine("Restart the server now.");
            Until(client, "a reconnection", () => statuses.Count >= 2 && client.Me is not null);
            Check.Equal("arrived", Finish(client, order).Reason);
            Check.Equal("Reconnecting Connected", string.Join(" ", statuses));
            Check.Equal((id, "Survivor"), (client.Me!.Id, PlayerEntity.Of(client.Me)?.Name));
        }

        private static void DuringAnOutage(WayfareClient client)
        {
            void Cut()
            {
                client.State.Link.Inbox!.OnClosed(null);
                Until(client, "the loss", () => client.Status == ConnectionStatus.Reconnecting);
            }
            // There and back for many minutes.
            Point[] laps = Enumerable.Range(0, 64).Select(i => new Point(i % 2 == 0 ? 110 : 40, 25)).ToArray();
            using var cancellation = new CancellationTokenSource();
            Task order = client.TravelToAsync(laps, cancellationToken: cancellation.Token);
            Until(client, "the journey", () => client.Me?.Journey is not null);
            Cut();
            Check.Equal("stopped", Finish(client, client.TravelToAsync(new Point(20, 28))).Reason);
            Check.That(!order.IsCompleted && client.Me!.Journey is not null, "the older journey goes on");
            Cut();
            cancellation.Cancel();
            client.Update();
            Check.That(order.IsCanceled);
            Until(client, "a stop", () => client is { Status: ConnectionStatus.Connected, Me: { Journey: null } });
        }

        private static void MeetJavaScript(WayfareClient client)
        {
            PlayerEntity? Other() =>
                client.Entities.Select(PlayerEntity.Of).FirstOrDefault(player => player?.Name == "JavaScript");
            client.Send(ToServer.Name, "C♯");
            Finish(client, client.TravelToAsync(new Point(12.5, 8.5)));
            // The other walks there only once it has seen this one arrive.
            Until(
                client,
                "the other player",
                () =>
                    Other()?.Entity is { Gait: Gait.Idle } other
                    && other.Position.DistanceTo(new Point(10.5, 6.5)) < 0.3);
            Check.Equal((7L, null), (PlayerEntity.Of(client.Me)?.Gold, Other()?.Gold));
            Check.That(WayfareEntity.Of(client.Me) is null && Other()?.Mood == PlayerMood.Calm);
        }

        private static void TypedMessages(WayfareClient client)
        {
            var heard = new List<ParcelMessage>();
            int raw = 0;
            client.MessageReceived += (name, _) => raw += name == ToClient.Parcel.Name ? 1 : 0;
            IDisposable hearing = client.On(ToClient.Parcel, heard.Add);
            client.Send(ToServer.Parcel, new ParcelRequest());
            client.Send(ToServer.Parcel, new ParcelRequest
            {
                Count = -5,
                Weight = 0.1,
                Label = "水",
                Seal = new byte[30_000],
                Doing = new EntityAction("wave", 3),
                Colour = ParcelRequestColour.SkyBlue,
                Grid = new[] { new ParcelRequestGridItemItem?[] { null, ParcelRequestGridItemItem.O } },
                Inner = new ParcelRequestInner { Value = 9 },
            });
            Until(client, "both parcels", () => heard.Count == 2);
            var (blank, full) = (heard[0], heard[1]);
            Check.That(
                blank is
                {
                    Count: 0,
                    Weight: null,
                    Label: "",
                    Seal: null,
                    Doing: null,
                    Inner: null,
                    Colour: ParcelMessageColour.Red,
                });
            Check.That(
                full is
                {
                    Count: -5,
                    Weight: 0.1,
                    Label: "水",
                    Seal: { Length: 30_000 },
                    Colour: ParcelMessageColour.SkyBlue,
                });
            Check.That(full is { Doing: { Name: "wave", StartTick: 3 }, Inner: { Value: 9 } });
            Check.That(full.Grid[0][0] is null && full.Grid[0][1] == ParcelMessageGridItemItem.O);
            hearing.Dispose();
            client.Send(ToServer.Parcel, new ParcelRequest());
            Until(client, "the third", () => raw == 3);
            Check.Equal(2, heard.Count);
            RefusesParcels(client);
        }

        private static void RefusesParcels(WayfareClient client)
        {
            var unknown = new ParcelRequestGridItemItem?[] { null, (ParcelRequestGridItemItem)(-1) };
            var faults = new (ParcelRequest? Parcel, string Start)[]
            {
                (null, "\"parcel\" must be a record, and is none."),
                (new() { Count = long.MaxValue }, "\"parcel.count\" must be a whole number of less than 2^53"),
                (new() { Weight = double.NaN }, "\"parcel.weight\" must be a finite number"),
                (new() { Grid = null! }, "\"parcel.grid\" must be a list"),
                (new() { Grid = new[] { unknown } }, "\"parcel.grid[0][1]\" must be one of x, o, and is -1."),
            };
            foreach (var (parcel, start) in faults)
            {
                string message = Check.Throws<ArgumentException>(() => client.Send(ToServer.Parcel, parcel!)).Message;
                Check.That(message.StartsWith(start, StringComparison.Ordinal), message);
            }
        }
    }
}
