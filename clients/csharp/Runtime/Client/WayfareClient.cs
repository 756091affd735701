using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Threading;
using System.Threading.Tasks;

namespace Wayfare
{
    /// <summary>
    /// A player's connection to a served world, which mends itself. Call <see cref="Update"/> once a frame: all state
    /// changes, all events fire and all orders end inside it. Use a client from one thread at a time.
    /// </summary>
    public sealed partial class WayfareClient : IDisposable
    {
        internal readonly ClientState State;

        private const double JoinWithinMs = 30_000;

        private readonly Func<double> _clock;
        private readonly Dictionary<string, Action<Value>?> _handlers = new();

        internal WayfareClient(string url, ClientOptions options)
        {
            if (options.SnapDistance is not (>= 0 and <= 32))
                throw new ArgumentOutOfRangeException(
                    nameof(options), options.SnapDistance, "SnapDistance must be from 0 to 32.");
            if (options.TurnRate is not (> 0 and <= 1e6))
                throw new ArgumentOutOfRangeException(
                    nameof(options), options.TurnRate, "TurnRate must be above 0, and at most 1e6.");
            (State, _clock) = (new ClientState(url, options), options.Clock);
        }

        /// <summary>An entity has come into view.</summary>
        public event Action<Entity>? EntityEntered;

        /// <summary>An entity has left the view or the zone.</summary>
        public event Action<Entity>? EntityLeft;

        /// <summary>An entity's field of that name has a new value.</summary>
        public event Action<Entity, string, Value>? FieldChanged;

        /// <summary>The chunk of terrain in that column and row has come, changed or gone.</summary>
        public event Action<int, int, ChunkChange>? ChunkChanged;

        /// <summary>
        /// A zone has begun, or begun again: the terrain and kinds are new, and every entity has left.
        /// </summary>
        public event Action? Welcomed;

        /// <summary>The journey of the owned entity with that id has ended.</summary>
        public event Action<long, OrderEnd>? JourneyEnded;

        /// <summary>
        /// One of the game's <c>messages.toClient</c> has come, with its name. <see cref="On"/> hears one type.
        /// </summary>
        public event Action<string, Value>? MessageReceived;

        /// <summary>
        /// The account's notebook was written to: a record of <c>collection</c>, <c>key</c>, <c>revision</c> and
        /// <c>value</c>.
        /// </summary>
        public event Action<Value>? NotebookChanged;

        /// <summary>The server has made a token for a guest. Keep it, to be the same player next time.</summary>
        public event Action<string>? TokenReceived;

        /// <summary>The connection has been made, lost or ended.</summary>
        public event Action<ConnectionStatus>? StatusChanged;

        /// <summary>
        /// The server has ended the connection for good, or sent what cannot be read. It does not follow
        /// <see cref="Dispose"/>.
        /// </summary>
        public event Action<WayfareException>? Closed;

        /// <summary>Whether the connection is up.</summary>
        public ConnectionStatus Status => State.Status;

        /// <summary>The token that was given, or the one that the server made for a guest.</summary>
        public string? Token => State.Link.Token;

        /// <summary>Everything in view, as it should be drawn now.</summary>
        public EntityCollection Entities => State.Registry.Shown;

        /// <summary>All that this player owns in the zone, at any distance.</summary>
        public EntityCollection Owned => State.Registry.Owned;

        /// <summary>
        /// The entity that this player drives, if there is one. It is another object after each <see cref="Welcomed"/>.
        /// </summary>
        public Entity? Me => State.Driven?.Smoothed.Entity;

        /// <summary>The ground in view. It is another object after each <see cref="Welcomed"/>.</summary>
        public ClientTerrain Terrain => Welcome.Terrain;

        /// <summary>The zone's kinds.</summary>
        public IReadOnlyList<EntityKind> Kinds => Welcome.Kinds;

        /// <summary>The zone's <c>replication.about</c>.</summary>
        public Value About => Welcome.About;

        /// <summary>The circle that the zone shows this client, in metres.</summary>
        public (double X, double Y, double Radius)? View =>
            State.Frames?.View is { } view && State.Registry.Centre is var (x, y) ? (x, y, view.Radius) : null;

        /// <summary>The zone's present, in ticks with a fraction.</summary>
        public double Tick => State.Clock?.Tick ?? 0;

        /// <summary>The zone's ticks a second.</summary>
        public double TickRate => Welcome.TickRate;

        /// <summary>The time to the zone and back.</summary>
        public TimeSpan RoundTrip => TimeSpan.FromMilliseconds(State.Clock?.RoundTripMs ?? 0);

        /// <summary>The bytes received a second, over the last two.</summary>
        public double BytesPerSecond => State.BytesPerSecond;

        // No game is handed a client before its first welcome.
        private Welcome Welcome => State.Frames!.Welcome;

        /// <summary>
        /// Joins the world at an http or https address, and completes once <see cref="Me"/> is known. The events of
        /// all that came meanwhile wait for the first <see cref="Update"/>, so handlers added by then miss nothing.
        /// </summary>
        /// <exception cref="WayfareException">
        /// The world cannot be reached, refuses the player, or gives no character in 30 s.
        /// </exception>
        public static async Task<WayfareClient> ConnectAsync(
            string url, ClientOptions? options = null, CancellationToken cancellationToken = default)
        {
            var client = new WayfareClient(url, options ?? new ClientOptions());
            try
            {
                await client.JoinAsync(cancellationToken);
                return client;
            }
            catch
            {
                client.Dispose();
                throw;
            }
        }

        /// <summary>
        /// Reads what has arrived, predicts <see cref="Me"/>, smooths the rest and fires the events. Nothing that a
        /// server sends makes it throw. What a handler throws comes out at the end, after all the other events.
        /// </summary>
        /// <exception cref="AggregateException">Handlers have thrown more than once.</exception>
        public void Update()
        {
            double nowMs = _clock();
            List<Exception>? thrown = null;
            // After each message, so that a handler finds the entities and the terrain that its event is about.
            for (bool hasMore = true; hasMore; hasMore = State.ReceiveNext(nowMs)) RaiseEvents(ref thrown);
            State.Draw(nowMs);
            RaiseEvents(ref thrown);
            if (thrown is null) return;
            if (thrown.Count == 1) ExceptionDispatchInfo.Throw(thrown[0]);
            throw new AggregateException(thrown);
        }

        /// <summary>
        /// Hears one of the messages that <c>wayfare codegen</c> declares, until the result is disposed of. One that no
        /// longer fits its type closes the client with the code "protocol-version".
        /// </summary>
        public IDisposable On<T>(IncomingMessage<T> type, Action<T> handler)
        {
            Action<Value> listener = value => Hear(type, value, handler);
            _handlers[type.Name] = _handlers.GetValueOrDefault(type.Name) + listener;
            return new Subscription(() => _handlers[type.Name] -= listener);
        }

        /// <summary>Leaves for good. No more events fire, and orders under way fail with the code "closed".</summary>
        public void Dispose()
        {
            State.Close(null);
            while (State.Events.TryDequeue(out ClientEvent next)) (next.Subject as Order)?.Complete();
        }

        private async Task JoinAsync(CancellationToken cancellationToken)
        {
            double startMs = _clock();
            State.Link.OpenIfDue(startMs);
            Inbox inbox = State.Link.Inbox!;
            using var eachSecond = new Timer(_ => inbox.Wake(), null, 1000, 1000);
            using CancellationTokenRegistration onCancel = cancellationToken.Register(inbox.Wake);
            while (true)
            {
                Task news = inbox.News();
                cancellationToken.ThrowIfCancellationRequested();
                // What follows the character is left for the first update, where handlers can hear it in turn.
                for (bool hasMore = true; hasMore && !State.HasJoined;) hasMore = State.ReceiveNext(_clock());
                if (State.Error is not null) throw State.Error;
                if (State.HasJoined) return;
                if (_clock() - startMs > JoinWithinMs) throw State.Link.TimedOut();
                // In the caller's context, since a transport may need the game's thread and a browser has no other.
                await news;
            }
        }

        private void Hear<T>(IncomingMessage<T> type, Value value, Action<T> handler)
        {
            T message;
            try
            {
                message = type.Read(value);
            }
            catch (InvalidCastException error)
            {
                string why = $"The game's message \"{type.Name}\" is not of the type that this client was built for.";
                State.Close(new WayfareException("protocol-version", $"{why} Update the client.", error));
                return;
            }
            handler(message);
        }

        /// <summary>Goes on after a handler has thrown, or one that always does would hold every event back.</summary>
        private void RaiseEvents(ref List<Exception>? thrown)
        {
            while (State.Events.TryDequeue(out ClientEvent next))
            {
                try
                {
                    Raise(next);
                }
                catch (Exception error)
                {
                    (thrown ??= new()).Add(error);
                }
            }
        }

        private void Raise(in ClientEvent next)
        {
            switch (next.Type, next.Subject)
            {
                case (ClientEventType.Enter, Entity entity): EntityEntered?.Invoke(entity); break;
                case (ClientEventType.Leave, Entity entity): EntityLeft?.Invoke(entity); break;
                case (ClientEventType.Field, Entity entity): FieldChanged?.Invoke(entity, next.Name, next.Value); break;
                case (ClientEventType.Welcome, _): Welcomed?.Invoke(); break;
                case (ClientEventType.Notebook, _): NotebookChanged?.Invoke(next.Value); break;
                case (ClientEventType.Message, _): MessageReceived?.Invoke(next.Name, next.Value); break;
                case (ClientEventType.Token, _): TokenReceived?.Invoke(next.Name); break;
                case (ClientEventType.Status, ConnectionStatus status): StatusChanged?.Invoke(status); break;
                case (ClientEventType.Order, Order order): order.Complete(); break;
                case (ClientEventType.Close, WayfareException error): Closed?.Invoke(error); break;
                case (ClientEventType.Chunk, ValueTuple<int, int, ChunkChange>(var x, var y, var change)):
                    ChunkChanged?.Invoke(x, y, change);
                    break;
                case (ClientEventType.JourneyEnd, ValueTuple<long, OrderEnd>(var id, var end)):
                    JourneyEnded?.Invoke(id, end);
                    break;
                case (ClientEventType.TypedMessage, _):
                    _handlers.GetValueOrDefault(next.Name)?.Invoke(next.Value);
                    break;
            }
        }

        private sealed class Subscription : IDisposable
        {
            private readonly Action _end;

            public Subscription(Action end) => _end = end;

            public void Dispose() => _end();
        }
    }
}
