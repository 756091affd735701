using System;
using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>A client's state, and how messages and time change it.</summary>
    internal sealed class ClientState
    {
        public readonly Queue<ClientEvent> Events = new(256);
        public readonly CommandSender Sender = new();
        public readonly Seen Seen = new();
        public readonly Link Link;
        public readonly PendingOrders Orders;
        public readonly EntityRegistry Registry;

        /// <summary>The steering that the player holds. It stays so across a change of body or zone.</summary>
        public int? Input;

        private const double FirstPatienceMs = 1000, LongestPatienceMs = 8000;

        private readonly DrawStep _step;
        private readonly BitReader _message = new(), _body = new();
        private readonly ByteMeter _meter = new();
        private ClientTerrain? _deck;
        private long? _controls;
        private long _ack, _asks;
        private double? _drawnAtMs;

        /// <summary>When a fresh frame was last asked for, and how long to wait for it.</summary>
        private double _askedAtMs = double.NegativeInfinity, _patienceMs;

        public ClientState(string url, ClientOptions options)
        {
            (Link, _step) = (new Link(url, options, Sender), new DrawStep(options));
            (Orders, Registry) = (new PendingOrders(Events), new EntityRegistry(Events, options));
        }

        private enum Notice { Close, Welcome, Pong, Token, Notebook, JourneyEnd }

        public double BytesPerSecond => _meter.BytesPerSecond;

        public ConnectionStatus Status { get; private set; }

        /// <summary>Why it closed, unless the game closed it.</summary>
        public WayfareException? Error { get; private set; }

        /// <summary>Whether it has ever had a character. Until then, a lost connection is final.</summary>
        public bool HasJoined { get; private set; }

        public FrameReader? Frames { get; private set; }

        public ServerClock? Clock { get; private set; }

        public DrivenEntity? Driven { get; private set; }

        /// <summary>
        /// Takes in one message, and keeps the connection up. False once there is no more from before this time.
        /// </summary>
        public bool ReceiveNext(double nowMs)
        {
            if (Status == ConnectionStatus.Closed) return false;
            _meter.Advance(nowMs);
            Link.OpenIfDue(nowMs);
            if (Link.Inbox is not { } inbox) return false;
            // Read before the messages, so that none which came before the close is missed.
            bool isClosed = inbox.IsClosed, isSilent = Link.IsSilent(nowMs);
            if (inbox.Messages.TryTake(out ArraySegment<byte> message, out double atMs))
            {
                Link.OnMessage();
                _meter.Add(message.Count);
                Read(message, atMs, nowMs);
                Ping(nowMs);
                // Otherwise handlers that are slower than the frames would never let an update end.
                return atMs <= nowMs;
            }
            if (isClosed && inbox.Cause is WayfareException fault) Close(fault);
            else if (isClosed) Lose(Link.Unreachable(inbox.Cause), nowMs);
            else if (isSilent) Lose(Link.TimedOut(), nowMs);
            return false;
        }

        public void Draw(double nowMs)
        {
            double elapsedMs = Math.Max(0, nowMs - (_drawnAtMs ?? nowMs));
            _drawnAtMs = nowMs;
            if (Clock is null || Status == ConnectionStatus.Closed) return;
            Orders.Cancel();
            if (Status == ConnectionStatus.Connected) Orders.StopCancelled(Sender, Registry.Owned);
            Clock.Advance(nowMs, elapsedMs);
            _step.Begin(elapsedMs / 1000);
            try
            {
                // Riders are drawn on their ships, so ships come first.
                bool drivesShip = Driven?.Smoothed.Track.Hull is not null;
                if (drivesShip) Driven?.Draw(_step, Input);
                Registry.Draw(_step, Clock, Driven?.Smoothed);
                if (!drivesShip) Driven?.Draw(_step, Input);
            }
            catch (ArithmeticException error)
            {
                Close(OutOfRange(error));
            }
            Seen.OnDrawn(Clock.DrawnTick);
            Clock.HasJumped = false;
            Ping(nowMs);
        }

        public void Close(WayfareException? error)
        {
            if (Status == ConnectionStatus.Closed) return;
            Error = error;
            Link.Drop(0);
            Orders.AbandonAll(error ?? new WayfareException("closed", "The client was closed before the order ended."));
            SetStatus(ConnectionStatus.Closed);
            Events.Enqueue(new ClientEvent(ClientEventType.Close, error));
        }

        /// <summary>Numbers that are each in range can still overflow 64 bits together, which no zone's do.</summary>
        private static WayfareException OutOfRange(ArithmeticException error) =>
            WayfareException.Malformed("a number is out of range", error);

        private static Value ChangeIn(string json)
        {
            try
            {
                return JsonReader.Parse(json);
            }
            catch (FormatException)
            {
                throw WayfareException.Malformed("a change is not JSON");
            }
        }

        private void Lose(WayfareException error, double nowMs)
        {
            if (!HasJoined)
            {
                Close(error);
                return;
            }
            Link.Drop(nowMs);
            Orders.OrphanAll(Loss.Connection, nowMs);
            SetStatus(ConnectionStatus.Reconnecting);
        }

        private void SetStatus(ConnectionStatus status)
        {
            if (status != Status) Events.Enqueue(new ClientEvent(ClientEventType.Status, status));
            Status = status;
        }

        private void Ping(double nowMs)
        {
            if (Clock?.DuePing(nowMs) is long ping) Sender.Ping(ping);
        }

        private void Read(ArraySegment<byte> message, double atMs, double nowMs)
        {
            BitReader input =
                _message.Open(new BitRange(message.Array!, 8L * message.Offset, 8L * (message.Offset + message.Count)));
            try
            {
                if (!input.Flag()) ReadNotice(input, atMs, nowMs);
                else if (Frames is not null && Frames.Read(input, _asks)) Take(Frames, atMs);
                else if (Frames?.IsLost != false) AskForResync(nowMs);
            }
            catch (WayfareException error)
            {
                Close(error);
            }
            catch (ArithmeticException error)
            {
                Close(OutOfRange(error));
            }
        }

        private void ReadNotice(BitReader input, double atMs, double nowMs)
        {
            switch ((Notice)input.Bits(4))
            {
                case Notice.Close:
                    var (error, mayRetry) =
                        input.Last((new WayfareException(input.Text(), input.Text()), input.Flag()));
                    if (mayRetry) Lose(error, nowMs);
                    else Close(error);
                    break;
                case Notice.Welcome:
                    Begin(input, atMs);
                    break;
                case Notice.Pong:
                    long ping = input.Last(input.Integer());
                    Clock?.OnPong(ping, atMs);
                    break;
                case Notice.Token:
                    Link.Token = input.Last(input.Text());
                    Events.Enqueue(new ClientEvent(ClientEventType.Token, name: Link.Token));
                    break;
                case Notice.Notebook:
                    Events.Enqueue(
                        new ClientEvent(ClientEventType.Notebook, value: ChangeIn(input.Last(input.Text()))));
                    break;
                case Notice.JourneyEnd:
                    Orders.OnNotice(
                        input.Integer(), new OrderEnd(input.Text(), input.Point()), input.Last(input.Waypoint()));
                    break;
                default:
                    throw WayfareException.Malformed("its type is unknown");
            }
        }

        private void Begin(BitReader input, double atMs)
        {
            const int Own = CommandSender.ProtocolVersion;
            long version = input.Integer();
            if (version != Own)
            {
                string mend = Own < version ? "Update the client" : "Update the server";
                throw new WayfareException(
                    "protocol-version", $"The client speaks protocol {Own} and the server {version}. {mend}.");
            }
            var frames = new FrameReader(Welcome.Read(input, Frames?.Welcome.Terrain));
            if (!input.Flag() || !frames.Read(input, _asks) || !frames.IsFresh)
                throw WayfareException.Malformed("a welcome does not go on with a fresh frame");
            Registry.Clear();
            Seen.Clear();
            Orders.OrphanAll(Loss.Zone, atMs);
            (Frames, Clock) = (frames, new ServerClock(frames.Welcome.TickRate, frames.Welcome.FrameTicks));
            Link.OnWelcome();
            SetStatus(ConnectionStatus.Connected);
            Events.Enqueue(new ClientEvent(ClientEventType.Welcome));
            Take(frames, atMs);
            Sender.Hello(frames.Tick);
            Sender.Holds(frames.Welcome.Terrain.Kept);
        }

        private void AskForResync(double nowMs)
        {
            if (nowMs - _askedAtMs < _patienceMs) return;
            (_askedAtMs, _patienceMs) = (nowMs, Math.Clamp(2 * _patienceMs, FirstPatienceMs, LongestPatienceMs));
            Orders.OrphanAll(Loss.Frames, nowMs);
            Sender.Resync(++_asks, Frames?.Welcome.Terrain.Held ?? Array.Empty<TerrainTile>());
        }

        private void Take(FrameReader frames, double atMs)
        {
            Clock!.OnFrame(frames.Tick, atMs);
            Seen.OnFrame(frames.Tick);
            Registry.Follow(frames.Tracks);
            if (frames.IsFresh)
            {
                Registry.ClearOwned();
                (_controls, _ack, _patienceMs) = (null, 0, 0);
            }
            foreach (FrameEvent news in frames.Events) Hear(frames, news);
            if (Driven?.Smoothed != Registry.Find(_controls)) Driven = null;
            HasJoined |= Driven is not null;
            Registry.Review(frames.View, _controls, frames.Tick);
            Orders.Review(Registry.Owned, _ack, atMs);
        }

        private void Hear(FrameReader frames, FrameEvent news)
        {
            BitReader body = _body.Open(news.Body.GetValueOrDefault());
            switch (news.Type)
            {
                case EventType.Ack: _ack = news.Number; break;
                case EventType.Control: _controls = news.IsSet ? news.Number : null; break;
                case EventType.Body: HearBody(news.Report, frames.Tick); break;
                case EventType.Probe: Sender.Echo(news.Number); break;
                case EventType.Deck: _deck = ClientTerrain.ReadDeck(news, body); break;
                case EventType.Owned: Registry.SetOwned(news.Number, news.IsSet); break;
                case EventType.Secrets: Registry.TakeSecrets(news.Number, body); break;
                case EventType.OrderEnd: Orders.Answer(news.Number, news.End, null); break;
                case EventType.Refused: Orders.Answer(news.Number, null, news.Refusal); break;
                case EventType.Journey:
                    if (Registry.Find(news.Number) is { } traveller) traveller.Entity.Journey = news.Journey;
                    break;
                case EventType.JourneyEnd:
                    Orders.OnJourneyEnd(news.Number, news.End);
                    Events.Enqueue(new ClientEvent(ClientEventType.JourneyEnd, (news.Number, news.End)));
                    break;
                case EventType.Message:
                    NamedTypes messages = frames.Welcome.ToClient;
                    long index = body.Below(messages.Names.Length);
                    Value value = body.Last(messages.Types[index].Read(body));
                    Events.Enqueue(new ClientEvent(ClientEventType.Message, null, messages.Names[index], value));
                    Events.Enqueue(new ClientEvent(ClientEventType.TypedMessage, null, messages.Names[index], value));
                    break;
                default:
                    ChunkChange change = frames.Welcome.Terrain.Apply(news, body);
                    Events.Enqueue(new ClientEvent(ClientEventType.Chunk, ((int)news.X, (int)news.Y, change)));
                    break;
            }
        }

        private void HearBody(BodyReport report, long tick)
        {
            if (report.Stride < 0 || report.Strides.Exists(static next => next.Stride < 0))
                throw WayfareException.Malformed("a stride is negative");
            if (Registry.Find(_controls) is not { } smoothed) return;
            if (smoothed != Driven?.Smoothed) Driven = new DrivenEntity(smoothed, report, Clock!, Sender, Registry);
            Driven.Hear(report, _ack, tick, _deck);
        }
    }
}
