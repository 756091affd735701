using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;

namespace Wayfare
{
    /// <summary>What may have been lost, and with it the zone's answer to an order.</summary>
    internal enum Loss { Frames, Zone, Connection }

    /// <summary>An order that the client has given, and the task that tells of its end.</summary>
    internal sealed class Order
    {
        public readonly long Seq;
        public readonly Entity Entity;
        public readonly Point? Goal;
        public readonly CancellationToken Cancellation;

        /// <summary>
        /// Set once the zone's answer may have been lost: the last command that the zone must have dealt with.
        /// </summary>
        public long? OrphanedAfter;

        /// <summary>
        /// Set once its entity has left the zone with the journey still under way. A notice will tell of the end.
        /// </summary>
        public bool IsAbroad;

        /// <summary>
        /// How it ended. What a notice tells waits for the next zone's welcome, before which no order would be heard.
        /// </summary>
        public OrderEnd? End;

        public WayfareException? Error;
        public bool IsAcknowledged, IsCancelled;

        /// <summary>Whether the present zone has been asked to stop it, on the present connection.</summary>
        public bool IsStopSent;

        /// <summary>Set if a welcome came before it was acknowledged: when to stop waiting for that.</summary>
        public double? LostAtMs;

        // What awaits it goes on at once, and so inside the update.
        private readonly TaskCompletionSource<OrderEnd> _source = new();

        public Order(long seq, Entity entity, Point? goal, CancellationToken cancellation) =>
            (Seq, Entity, Goal, Cancellation) = (seq, entity, goal, cancellation);

        public Task<OrderEnd> Task => _source.Task;

        /// <summary>Whether it never reached the zone, so that the journey under way is an older one.</summary>
        public bool WasLostFor(Journey journey) => LostAtMs.HasValue && Goal is { } goal && !Visits(journey, goal);

        public void Complete()
        {
            if (IsCancelled) _source.TrySetCanceled(Cancellation);
            else if (Error is null) _source.TrySetResult(End.GetValueOrDefault());
            else _source.TrySetException(Error);
            // Journeys go on without their client, so leaving is no fault that anyone must observe.
            if (Error?.Code == "closed") _ = Task.Exception;
        }

        private static bool Visits(Journey journey, Point goal)
        {
            for (int i = 0; i < journey.Waypoints.Count; i++)
            {
                if (journey.Waypoints[i].DistanceTo(goal) == 0) return true;
            }
            return false;
        }
    }

    /// <summary>The orders that have not ended, oldest first.</summary>
    internal sealed class PendingOrders
    {
        /// <summary>Metres from its goal within which a journey that ended unheard is taken to have arrived.</summary>
        private const double ArrivedWithin = 1;

        /// <summary>
        /// A served world carries out an order that crossed with its welcome. Past this, one with no ack is lost.
        /// </summary>
        private const double CrossingMs = 1000;

        private readonly List<Order> _orders = new();
        private readonly Queue<ClientEvent> _events;

        public PendingOrders(Queue<ClientEvent> events) => _events = events;

        public Task<OrderEnd> Add(Order order)
        {
            _orders.Add(order);
            return order.Task;
        }

        /// <summary>Takes the zone's answer to a command: an end, or a refusal.</summary>
        public void Answer(long seq, OrderEnd? end, WayfareException? error)
        {
            int at = _orders.FindIndex(order => order.Seq == seq);
            if (at >= 0) Settle(ref at, end, error);
        }

        /// <summary>From now on these orders end with their entities' journeys.</summary>
        public void OrphanAll(Loss loss, double nowMs)
        {
            foreach (Order order in _orders)
            {
                order.IsStopSent &= loss == Loss.Frames;
                if (order.IsAbroad && loss != Loss.Connection) continue;
                bool mayHaveCrossed = loss == Loss.Zone && !order.IsAcknowledged;
                order.OrphanedAfter = loss == Loss.Frames || mayHaveCrossed ? order.OrphanedAfter ?? order.Seq : 0;
                order.LostAtMs = mayHaveCrossed ? nowMs + CrossingMs : null;
            }
        }

        public void OnJourneyEnd(long id, OrderEnd end)
        {
            for (int i = 0; i < _orders.Count && end.Reason != "transferred"; i++)
            {
                if (_orders[i].Entity.Id == id && (_orders[i].OrphanedAfter == 0 || _orders[i].IsAbroad))
                    Settle(ref i, end);
            }
        }

        /// <summary>
        /// A notice is about the orders for its goal, and those that were added to the same journey before it went
        /// abroad.
        /// </summary>
        public void OnNotice(long id, OrderEnd end, Point goal)
        {
            for (int i = 0; i < _orders.Count; i++)
            {
                Order order = _orders[i];
                bool isSame = order.Goal is { } own && own.DistanceTo(goal) == 0 && (own.Map ?? goal.Map) == goal.Map;
                if (order.Entity.Id == id && (isSame || order.IsAbroad)) order.End = end;
                if (order.End.HasValue && order.IsAbroad) Settle(ref i, order.End);
            }
        }

        /// <summary>After each frame: ends the orphans whose journeys are over.</summary>
        public void Review(EntityCollection owned, long ack, double nowMs)
        {
            for (int i = 0; i < _orders.Count; i++)
            {
                Order order = _orders[i];
                Entity? entity = owned.Find(order.Entity.Id);
                order.IsAcknowledged |= order.Seq <= ack;
                if (nowMs >= order.LostAtMs) order.OrphanedAfter = 0;
                order.IsAbroad |= entity is null && order.Seq <= ack;
                if (order.End.HasValue && (order.IsAbroad || order.OrphanedAfter == 0)) Settle(ref i, order.End);
                else if (order.OrphanedAfter <= ack && (entity?.Journey is null || order.WasLostFor(entity.Journey)))
                {
                    bool hasArrived = order.Goal is { } goal && entity?.Predicted.DistanceTo(goal) <= ArrivedWithin;
                    string reason = hasArrived ? "arrived" : entity is null ? "transferred" : "stopped";
                    Settle(ref i, new OrderEnd(reason, (entity ?? order.Entity).Position));
                }
            }
        }

        /// <summary>
        /// Ends the tasks of the orders that were cancelled. Each stays on the list until its journey is known to be
        /// over or its entity is given another, since a stop can be lost with the connection.
        /// </summary>
        public void Cancel()
        {
            for (int i = 0; i < _orders.Count; i++)
            {
                Order order = _orders[i];
                if (!order.Cancellation.IsCancellationRequested) continue;
                if (!order.IsCancelled) _events.Enqueue(new ClientEvent(ClientEventType.Order, order));
                order.IsCancelled = true;
                if (HasLaterOrder(i)) _orders.RemoveAt(i--);
            }
        }

        public void StopCancelled(CommandSender sender, EntityCollection owned)
        {
            foreach (Order order in _orders)
            {
                if (!order.IsCancelled || order.IsStopSent || owned.Find(order.Entity.Id) is null) continue;
                sender.Travel(sender.NextSeq(), order.Entity.Id, Array.Empty<Point>(), new TravelOptions());
                order.IsStopSent = true;
            }
        }

        public void AbandonAll(WayfareException error)
        {
            for (int i = 0; i < _orders.Count; i++) Settle(ref i, null, error);
        }

        private bool HasLaterOrder(int at)
        {
            for (int later = at + 1; later < _orders.Count; later++)
            {
                if (_orders[later].Entity.Id == _orders[at].Entity.Id) return true;
            }
            return false;
        }

        /// <summary>Removes an order, and steps the index back so that a loop goes on with the next.</summary>
        private void Settle(ref int at, OrderEnd? end, WayfareException? error = null)
        {
            (_orders[at].End, _orders[at].Error) = (end, error);
            _events.Enqueue(new ClientEvent(ClientEventType.Order, _orders[at]));
            _orders.RemoveAt(at--);
        }
    }
}
