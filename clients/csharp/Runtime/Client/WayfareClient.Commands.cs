using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Wayfare
{
    // What a player asks of the zone.
    public sealed partial class WayfareClient
    {
        private readonly BitWriter _messageBody = new();

        /// <summary>
        /// Steers <see cref="Me"/> east and south until the next call. A length of 1 or more is full speed, and (0, 0)
        /// lets go.
        /// </summary>
        public void Steer(double dx, double dy)
        {
            if (!double.IsFinite(dx) || !double.IsFinite(dy))
                throw new ArgumentException($"The direction ({dx}, {dy}) is not finite.");
            State.Input = SteeringInput.For(dx, dy);
        }

        /// <summary>
        /// Makes <see cref="Me"/> jump at once, if it is on the ground, its kind has a <c>jumpHeight</c> and the zone
        /// has <c>gravity</c>.
        /// </summary>
        public void Jump() => State.Driven?.Jump();

        /// <summary>
        /// Sends <see cref="Me"/> to a place, as a click does. It sets out at once, and lets go of any steering
        /// and of a jump that has not begun.
        /// </summary>
        /// <param name="goal">It may be on another map.</param>
        /// <param name="nearest">Whether to go as near as it can to a place that cannot be reached.</param>
        /// <param name="cancellationToken">Ends the task at the next update, and stops the journey.</param>
        /// <returns>
        /// How the order ended. It fails only if the zone refuses the order, or the client closes first.
        /// </returns>
        public Task<OrderEnd> TravelToAsync(
            Point goal, bool nearest = false, CancellationToken cancellationToken = default) =>
            TravelToAsync(new[] { goal }, nearest, cancellationToken);

        /// <summary>Sends <see cref="Me"/> through up to 64 waypoints, as it would go to one. None stops it.</summary>
        public Task<OrderEnd> TravelToAsync(
            IReadOnlyList<Point> waypoints, bool nearest = false, CancellationToken cancellationToken = default)
        {
            RequireOpen();
            DrivenEntity driven =
                State.Driven ?? throw new WayfareException("not-owned", "This player drives no entity.");
            Entity entity = driven.Smoothed.Entity;
            if (waypoints.Count == 0)
                return TravelAsync(entity.Id, waypoints, new TravelOptions { Nearest = nearest }, cancellationToken);
            if (Refusal(waypoints, cancellationToken) is { } refusal) return refusal;
            long seq = State.Sender.NextSeq();
            State.Input = null;
            driven.ForgetJump();
            // The client cannot tell whether a named map is the one that it is on.
            IEnumerable<Point> leg = waypoints[0].Map is null ? driven.SetOut(seq, waypoints[0]) : Array.Empty<Point>();
            State.Sender.Click(seq, driven.Report.Epoch, waypoints, nearest, leg);
            return State.Orders.Add(new Order(seq, entity, waypoints[^1], cancellationToken));
        }

        /// <summary>
        /// Sends any owned entity through up to 64 waypoints. None stops it. It ends as a click does.
        /// </summary>
        public Task<OrderEnd> TravelAsync(
            long id,
            IReadOnlyList<Point> waypoints,
            TravelOptions? options = null,
            CancellationToken cancellationToken = default)
        {
            Entity entity = RequireOwned(id);
            if (Refusal(waypoints, cancellationToken) is { } refusal) return refusal;
            long seq = State.Sender.NextSeq();
            State.Sender.Travel(seq, id, waypoints, options ?? new TravelOptions());
            return State.Orders.Add(
                new Order(seq, entity, waypoints.Count > 0 ? waypoints[^1] : null, cancellationToken));
        }

        /// <summary>
        /// Fills a list with the way ahead of <see cref="Me"/>, from where it is drawn. It is empty if that is going
        /// nowhere.
        /// </summary>
        public void GetRoute(List<Point> route)
        {
            route.Clear();
            State.Driven?.AddRoute(route);
        }

        /// <summary>Asks to drive another owned entity. <see cref="Me"/> changes when the zone has agreed.</summary>
        public void Control(long id)
        {
            RequireOwned(id);
            State.Sender.Control(State.Sender.NextSeq(), id);
        }

        /// <summary>
        /// Sends one of the game's <c>messages.toServer</c>, of at most 32 kB. While it is reconnecting, the message is
        /// lost.
        /// </summary>
        /// <exception cref="ArgumentException">The value is not of the message's type.</exception>
        public void Send(string type, Value value)
        {
            RequireOpen();
            NamedTypes messages = Welcome.ToServer;
            int index = Array.IndexOf(messages.Names, type);
            if (index < 0)
                throw new WayfareException("unknown-message", $"The game has no \"{type}\" in its messages.toServer.");
            _messageBody.Clear();
            _messageBody.Below(index, messages.Names.Length);
            messages.Types[index].Write(_messageBody, value, type);
            State.Sender.Message(State.Sender.NextSeq(), _messageBody.Written, State.Seen);
        }

        /// <summary>Sends one of the messages that <c>wayfare codegen</c> declares.</summary>
        public void Send<T>(OutgoingMessage<T> type, T value) => Send(type.Name, type.Write(value));

        /// <summary>The task of an order that is not to be sent.</summary>
        private static Task<OrderEnd>? Refusal(IReadOnlyList<Point> waypoints, CancellationToken cancellationToken)
        {
            if (!waypoints.All(at => double.IsFinite(at.X) && double.IsFinite(at.Y) && double.IsFinite(at.Z ?? 0)))
                throw new ArgumentException("A waypoint is not finite.", nameof(waypoints));
            if (cancellationToken.IsCancellationRequested) return Task.FromCanceled<OrderEnd>(cancellationToken);
            if (waypoints.Count <= CommandSender.MostWaypoints) return null;
            string message =
                $"An order has {waypoints.Count} waypoints, and the limit is {CommandSender.MostWaypoints}.";
            return Task.FromException<OrderEnd>(new WayfareException("too-many-waypoints", message));
        }

        private void RequireOpen()
        {
            if (Status == ConnectionStatus.Closed)
                throw new WayfareException("not-connected", "The client is closed.", State.Error);
        }

        private Entity RequireOwned(long id)
        {
            RequireOpen();
            return Owned.Find(id) ?? throw new WayfareException("not-owned", $"The entity {id} is not one of Owned.");
        }
    }
}
