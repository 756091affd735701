using System;
using System.Collections.Generic;
using System.Linq;

namespace Wayfare
{
    /// <summary>
    /// The body that this client drives. It is drawn ahead of the zone by the time that a command takes to get there:
    /// by its steering, by the first leg of a click, or else along the path that the zone has sent.
    /// </summary>
    internal sealed class DrivenEntity
    {
        public readonly SmoothedEntity Smoothed;
        public readonly BodyReport Report = new();

        /// <summary>Seconds of steering that one slow frame may make up for.</summary>
        private const double LongestFrame = 0.5;

        /// <summary>Seconds of unacknowledged steering, beyond the round trip, at which it stops.</summary>
        private const double StopsBeyond = 1;

        /// <summary>Steps that waited in the zone all through this many frames are delay and nothing else.</summary>
        private const int WaitingFrames = 5;

        /// <summary>To work them off it steps less often: by this share for each, within these bounds.</summary>
        private const double EasingEach = 0.04, LeastEasing = 0.08, MostEasing = 0.3;

        /// <summary>
        /// Seconds, beyond the round trip, that a first leg lasts when the client cannot tell where the way goes.
        /// </summary>
        private const double GuessSeconds = 0.5;

        private readonly SteeringPredictor _steering;
        private readonly ServerClock _clock;
        private readonly CommandSender _sender;
        private readonly double _tickRate;
        private readonly List<long> _waiting = new(WaitingFrames);
        private ClientTerrain? _deck;
        private Leg? _leg;
        private int _lastInput;
        private bool _jumps;

        /// <summary>Whether the last step was followed at once by the time for another.</summary>
        private bool _isUnbroken;

        /// <summary><see cref="Hear"/> must follow.</summary>
        public DrivenEntity(
            SmoothedEntity smoothed,
            BodyReport report,
            ServerClock clock,
            CommandSender sender,
            EntityRegistry registry)
        {
            (Smoothed, _clock, _sender, _tickRate) = (smoothed, clock, sender, smoothed.Track.Kind.TickRate);
            Report.CopyFrom(report);
            var solids = new NearSolids(smoothed, Report, registry);
            _steering =
                new SteeringPredictor(smoothed.Track.Kind, (at, tick) => solids.Find(_steering!.Stepper, at, tick));
            _steering.RestAt(report.Body.InMetres);
        }

        /// <summary>Counts the jumps of the prediction.</summary>
        public int Revision => _steering.Revision;

        /// <summary>
        /// A track that is not on the body's deck, as one outside the view is not, cannot be drawn from its steering.
        /// </summary>
        private bool IsSteerable => Report.IsSteerable && Report.Aboard == Smoothed.Track.Aboard;

        /// <summary>Whether the zone moves it, and not the player.</summary>
        private bool IsCarried => !IsSteerable || (Report.IsCarried && !_steering.IsBusy);

        private double OneWayTicks => _clock.RoundTripMs / 2000 * _tickRate;

        /// <summary>The tick, with a fraction, at which a command that is sent now reaches the zone.</summary>
        private double Arrival => _clock.Tick + OneWayTicks;

        public void Jump() => _jumps = Smoothed.Track.Kind.Lift > 0 && Report.IsSteerable;

        /// <summary>A jump that waits for its step would be sent after a click, and end its journey.</summary>
        public void ForgetJump() => _jumps = false;

        /// <summary>
        /// Takes the zone's word on the body at a tick, after it has dealt with every command up to the ack.
        /// </summary>
        public void Hear(BodyReport report, long ack, long tick, ClientTerrain? lastDeck)
        {
            EntityKind kind = Smoothed.Track.Kind;
            ClientTerrain? deck = report.Aboard.HasValue ? lastDeck : null;
            if (deck != _deck) _steering.Stepper.Agent = deck is null ? kind.Agent : new NavAgent(deck, kind.Mover);
            _deck = deck;
            FollowDeck();
            if (report.Aboard != Report.Aboard) RestAt(report.Body.InMetres);
            bool isTeleported = report.Epoch != Report.Epoch;
            bool hasBegun =
                _steering.Acknowledge(report, isTeleported ? long.MaxValue : ack, tick) || !report.IsCarried;
            Report.CopyFrom(report);
            if (_waiting.Count == WaitingFrames) _waiting.RemoveAt(0);
            _waiting.Add(report.Waiting);
            Smoothed.Snaps |= isTeleported;
            if (isTeleported || _leg?.Seq <= ack) RestAt(report.Body.InMetres);
            else if (_leg is null && hasBegun) _steering.Reconcile(report.Body);
        }

        /// <summary>Sets out towards a goal at once, and returns the corners to tell the zone.</summary>
        public IEnumerable<Point> SetOut(long seq, Point goal)
        {
            if (!Report.IsSteerable || _deck is not null || _steering.IsInAir) return Array.Empty<Point>();
            NavPosition at = PresentPlace();
            double guess = _steering.SpeedAt(at, Arrival) * (_clock.RoundTripMs / 1000 + GuessSeconds);
            List<NavPosition> corners = FirstLeg.Plan(Smoothed.Track.Kind.Agent, at, goal, guess);
            if (corners.Count > 0)
            {
                RestAt(at);
                _leg = new Leg(seq, at, corners);
            }
            return corners.Select(corner => new Point(corner.X, corner.Y));
        }

        /// <summary>Takes the steps that are due with the input that the player holds, and draws the body.</summary>
        public void Draw(DrawStep step, int? input)
        {
            Motion motion = Smoothed.Track.Motion;
            double tick = _clock.DrawnTick;
            Smoothed.IsDriven = true;
            FollowDeck();
            Steer(Math.Min(step.Seconds, LongestFrame), input);
            if (_leg is not null)
            {
                Pose pose = _leg.Walk(_steering.SpeedAt(_leg.At, Arrival), step.Seconds, Smoothed.Layer);
                double yaw = pose.IsMoving ? Geometry.Heading(pose.Vx, pose.Vy) : Smoothed.Entity.Yaw;
                Smoothed.Draw(step, pose, yaw, _leg.At.Layer, (_leg, 0));
            }
            else if (IsCarried)
            {
                if (_clock.HasJumped) Smoothed.Unsettle();
                Pose pose = CarriedPose();
                Smoothed.Draw(
                    step,
                    pose,
                    motion.YawAt(pose),
                    motion.Layer,
                    (motion, motion.Revision),
                    Smoothed.HeightOnArc(tick));
            }
            else
            {
                if (!_steering.IsBusy) _steering.Yaw = motion.YawAt(motion.Sample(tick));
                Pose pose = _steering.Sample();
                int layer = _steering.Place.Layer;
                double? floor = _deck is null ? null : _steering.Stepper.Agent.LevelAt(pose.X, pose.Y, layer);
                Smoothed.Draw(step, pose, _steering.Yaw, layer, (_steering, Revision), _steering.Height, floor);
            }
        }

        public void AddRoute(List<Point> route)
        {
            if ((_leg is null && !IsCarried) || _deck is not null) return;
            route.Add(new Point(Smoothed.Entity.X, Smoothed.Entity.Y));
            if (_leg is not null)
            {
                foreach (NavPosition corner in _leg.Corners) route.Add(new Point(corner.X, corner.Y));
                return;
            }
            Smoothed.Track.Motion.AddPathAhead(CarriedPose(), route);
            if (Smoothed.Entity.Journey is { } journey) AddBeyond(route, journey.Ahead);
            if (route.Count == 1) route.Clear();
        }

        /// <summary>
        /// Adds the points of a way, up to its first portal, that come after its nearest approach to the route's end.
        /// </summary>
        private static void AddBeyond(List<Point> route, IReadOnlyList<AheadPoint> way)
        {
            const double Near = 0.25;
            Point end = route[^1];
            double GapTo(int i) => Geometry.DistanceToSegment(end, way[Math.Max(0, i - 1)].At, way[i].At);
            int count = 0, first = 0;
            double least = double.PositiveInfinity;
            for (; count < way.Count && !way[count].IsThroughPortal; count++) least = Math.Min(least, GapTo(count));
            while (first < count && GapTo(first) > least + Near) first++;
            for (int i = first; i < count; i++)
            {
                if (i > first || way[i].At.DistanceTo(end) > Near) route.Add(way[i].At);
            }
        }

        private void RestAt(NavPosition place)
        {
            _leg = null;
            _steering.RestAt(place);
        }

        private void FollowDeck() =>
            _steering.DeckYaw = _deck is null ? null : SteeringInput.AngleFor(Smoothed.Ship?.Place.Yaw ?? 0);

        private Pose CarriedPose()
        {
            Motion motion = Smoothed.Track.Motion;
            return motion.Sample(_clock.DrawnTick + (motion.PointCount > 0 ? OneWayTicks : 0));
        }

        /// <summary>Where the body will be when a command that is sent now reaches it.</summary>
        private NavPosition PresentPlace()
        {
            if (_leg is null && !IsCarried) return _steering.Place;
            Pose pose = CarriedPose();
            var (x, y) = _leg is null ? (pose.X, pose.Y) : (_leg.At.X, _leg.At.Y);
            return _steering.Stepper.Agent.NearestFree(x, y, Smoothed.Place.Z) ?? new NavPosition(x, y, Smoothed.Layer);
        }

        private void Steer(double seconds, int? held)
        {
            SteeringPredictor steering = _steering;
            if ((held.HasValue || _jumps) && IsSteerable && (_leg is not null || IsCarried)) RestAt(PresentPlace());
            double backlog = steering.Unacknowledged / _tickRate - _clock.RoundTripMs / 1000 - seconds;
            long waiting = long.MaxValue;
            foreach (long steps in _waiting) waiting = Math.Min(waiting, steps);
            double easing = waiting > 0 ? Math.Clamp(waiting * EasingEach, LeastEasing, MostEasing) : 0;
            steering.Phase += seconds * _tickRate * (1 - easing);
            while (steering.Phase > 1 && Report.IsSteerable && backlog < StopsBeyond)
            {
                int? move = steering.IsBetweenTiles ? _lastInput : held;
                // A flight goes on whether the player steers or not, and each tick of it is a step.
                if (move is null && !_jumps && !(steering.IsInAir && !IsCarried)) break;
                _lastInput = move ?? SteeringInput.Still;
                int input = _lastInput + (_jumps ? SteeringInput.Jump : 0);
                long seq = _sender.NextSeq();
                steering.Step(seq, input, (long)Math.Ceiling(Arrival), _isUnbroken);
                (_jumps, _isUnbroken) = (false, true);
                _sender.Steer(seq, Report.Epoch, input, steering.DeckYaw);
            }
            if (steering.Phase > 1) (steering.Phase, _isUnbroken) = (1, false);
        }

        /// <summary>The first leg of a click, which the body walks until the zone has acknowledged it.</summary>
        private sealed class Leg
        {
            public readonly long Seq;
            public readonly Queue<NavPosition> Corners;
            public NavPosition At;

            public Leg(long seq, NavPosition at, List<NavPosition> corners) =>
                (Seq, At, Corners) = (seq, at, new(corners));

            public Pose Walk(double speed, double seconds, int layer)
            {
                for (double left = speed * seconds; Corners.TryPeek(out NavPosition corner); At = Corners.Dequeue())
                {
                    double span = At.DistanceTo(corner);
                    if (span > left)
                    {
                        double aheadX = (corner.X - At.X) / span, aheadY = (corner.Y - At.Y) / span;
                        At = new NavPosition(At.X + aheadX * left, At.Y + aheadY * left, layer);
                        return new Pose { X = At.X, Y = At.Y, Vx = aheadX * speed, Vy = aheadY * speed };
                    }
                    left -= span;
                }
                return new Pose { X = At.X, Y = At.Y };
            }
        }
    }
}
