using System;
using System.Collections.Generic;

namespace Wayfare
{
    internal enum Hold { None, Briefly, ForGood }

    /// <summary>A motion at one moment, in metres and seconds.</summary>
    internal struct Pose
    {
        public double X, Y, Vx, Vy;

        /// <summary>
        /// Along the direction of travel, or the last one. It is of any length, and zero where there was none.
        /// </summary>
        public double AheadX, AheadY;

        /// <summary>The point of the path that it is heading for, and the metres to it.</summary>
        public int Next;

        public double ToCorner;

        public readonly bool IsMoving => Vx != 0 || Vy != 0;
    }

    /// <summary>A motion at a whole tick, in whole grains.</summary>
    internal struct Prediction
    {
        public long X, Y, Vx, Vy;

        /// <summary>
        /// The segment of the path that it is on and that segment's length, or else a drift's velocity and 0.
        /// </summary>
        public long AheadX, AheadY, Span;

        public int Next;

        public readonly bool IsMoving => Vx != 0 || Vy != 0;
    }

    /// <summary>
    /// What both ends believe about an entity: it walks a path, or drifts at a velocity, which may be zero.
    /// </summary>
    internal sealed class Motion
    {
        /// <summary>Beats a tick, and grains a step.</summary>
        public const int TickBeats = 16, Grains = 64;

        /// <summary>Steps of speed a metre a second, of yaw a turn, and of height a metre.</summary>
        public const int SpeedSteps = 128, YawSteps = 128, HeightSteps = 16;

        /// <summary>Steps a metre, steps of velocity a metre a second, and beats a second.</summary>
        public readonly long Steps, VelocitySteps, Beats;

        /// <summary>The beat at which it was at (X, Y), which is in steps.</summary>
        public long Start, X, Y;

        public long Vx, Vy;
        public bool IsBraking;

        /// <summary>Along this path or the last.</summary>
        public long Speed;

        /// <summary>The one change of speed that is foreseen.</summary>
        public (long Tick, long Speed)? Change;

        /// <summary>Where it faces while it stands, or all the time while it holds that.</summary>
        public int Yaw;

        public Hold Hold;
        public bool IsDead, IsPushed;
        public int Layer;

        /// <summary>Null where the client works it out from the terrain.</summary>
        public long? Height;

        /// <summary>A jump or a fall: the height and the rise at the end of a tick.</summary>
        public (long Tick, long Height, long Rise)? Arc;

        /// <summary>Counts its corrections.</summary>
        public int Revision;

        /// <summary>
        /// The path in steps, with the grains of path up to each point. It has room for most from the start.
        /// </summary>
        private (long X, long Y, long End)[] _points = new (long, long, long)[16];

        /// <summary>The last direction of travel and its angle, which is dear and seldom changes.</summary>
        private (double X, double Y, double Yaw) _heading;

        public Motion(long steps, double tickRate, double speed)
        {
            (Steps, VelocitySteps) = (steps, Math.Max(4, 2 * steps / 3));
            Beats = Math.Max(1, WholeNumbers.Round(tickRate * TickBeats));
            Speed = WholeNumbers.Round(speed * SpeedSteps);
        }

        public int PointCount { get; private set; }

        /// <summary>The end of the path, or the origin without one.</summary>
        public (long X, long Y) LastPoint => Before(PointCount);

        /// <summary>Stands at a place from a beat on.</summary>
        public void Restart(long start, long x, long y) => Rebase(start, x, y, PointCount);

        /// <summary>Drops the first points of the path, and walks the rest from another place and beat.</summary>
        public void Rebase(long start, long x, long y, int dropped)
        {
            int count = PointCount;
            (Start, X, Y, Vx, Vy, IsBraking, PointCount) = (start, x, y, 0, 0, false, 0);
            for (int i = dropped; i < count; i++) Add(_points[i].X, _points[i].Y);
        }

        public void Add(long x, long y)
        {
            if (PointCount == _points.Length) Array.Resize(ref _points, 2 * PointCount);
            long dx = (x - LastPoint.X) * Grains, dy = (y - LastPoint.Y) * Grains;
            _points[PointCount] = (x, y, EndBefore(PointCount) + WholeNumbers.Root(dx * dx + dy * dy));
            PointCount++;
        }

        /// <summary>Forgets the points before the next, without moving.</summary>
        public void DropPassed(int next)
        {
            long grains = EndBefore(next), start = Start;
            if (next > 0 && Change is var (tick, later) && grains > WalkedBy(tick))
            {
                grains = grains - WalkedBy(tick);
                start = Math.Max(start, tick * TickBeats);
                Speed = later;
                Change = null;
            }
            var (x, y) = Before(next);
            Rebase(start + grains * SpeedSteps * Beats / Math.Max(1, Speed * Steps * Grains), x, y, next);
        }

        /// <summary>The speed along a path just after a tick.</summary>
        public long SpeedAt(double tick) => Change is { } change && change.Tick <= tick ? change.Speed : Speed;

        /// <summary>Beats since it began.</summary>
        public long AgeAt(long tick) => Math.Max(0, tick * TickBeats - Start);

        /// <summary>Uses whole numbers alone, since both ends derive tiles and corrections from it.</summary>
        public Prediction Predict(long tick)
        {
            Prediction at = default;
            if (PointCount > 0)
            {
                long walked = WalkedBy(tick);
                at.Next = NextAfter(walked);
                var (x, y, end) = _points[at.Next];
                var (fromX, fromY) = Before(at.Next);
                at.AheadX = (x - fromX) * Grains;
                at.AheadY = (y - fromY) * Grains;
                at.Span = end - EndBefore(at.Next);
                long span = Math.Max(1, at.Span), rest = Math.Max(0, end - walked);
                long rate = rest > 0 ? SpeedAt(tick) * VelocitySteps * Grains : 0;
                (at.X, at.Y) = (x * Grains - at.AheadX * rest / span, y * Grains - at.AheadY * rest / span);
                (at.Vx, at.Vy) = (at.AheadX * rate / (span * SpeedSteps), at.AheadY * rate / (span * SpeedSteps));
                return at;
            }
            long stop = 3 * Beats / 2, braked = IsBraking ? Math.Min(stop, AgeAt(tick)) : 0;
            long travelled = IsBraking ? braked * (2 * stop - braked) / (2 * stop) : AgeAt(tick);
            (at.AheadX, at.AheadY) = (Vx * Grains, Vy * Grains);
            at.X = X * Grains + at.AheadX * Steps * travelled / (VelocitySteps * Beats);
            at.Y = Y * Grains + at.AheadY * Steps * travelled / (VelocitySteps * Beats);
            (at.Vx, at.Vy) = (at.AheadX * (stop - braked) / stop, at.AheadY * (stop - braked) / stop);
            return at;
        }

        /// <summary>Follows the same motion smoothly between ticks. Nothing on the wire depends on it.</summary>
        public Pose Sample(double tick)
        {
            Pose pose = default;
            double age = Math.Max(0, tick * TickBeats - Start), steps = Steps;
            if (PointCount > 0)
            {
                double before = Change is { } change ? Math.Min(age, AgeAt(change.Tick)) : age;
                double walked =
                    (Speed * before + (Change?.Speed ?? 0) * (age - before)) * steps * Grains / (SpeedSteps * Beats);
                pose.Next = NextAfter(walked);
                var (x, y, end) = _points[pose.Next];
                var (fromX, fromY) = Before(pose.Next);
                double span = Math.Max(1, end - EndBefore(pose.Next));
                (pose.AheadX, pose.AheadY) = ((x - fromX) * Grains / span, (y - fromY) * Grains / span);
                pose.ToCorner = Math.Max(0, end - walked) / (steps * Grains);
                double speed = pose.ToCorner > 0 ? (double)SpeedAt(tick) / SpeedSteps : 0;
                (pose.X, pose.Y) = (x / steps - pose.AheadX * pose.ToCorner, y / steps - pose.AheadY * pose.ToCorner);
                (pose.Vx, pose.Vy) = (pose.AheadX * speed, pose.AheadY * speed);
                return pose;
            }
            long stop = 3 * Beats / 2;
            double braked = IsBraking ? Math.Min(1, age / stop) : 0;
            double seconds = (IsBraking ? stop * braked * (1 - braked / 2) : age) / Beats;
            (pose.AheadX, pose.AheadY) = ((double)Vx / VelocitySteps, (double)Vy / VelocitySteps);
            (pose.X, pose.Y) = (X / steps + pose.AheadX * seconds, Y / steps + pose.AheadY * seconds);
            (pose.Vx, pose.Vy) = (pose.AheadX * (1 - braked), pose.AheadY * (1 - braked));
            return pose;
        }

        /// <summary>In radians.</summary>
        public double YawAt(in Pose pose)
        {
            if (Hold != Hold.None || (pose.AheadX == 0 && pose.AheadY == 0)) return Yaw * Geometry.FullTurn / YawSteps;
            if (pose.AheadX != _heading.X || pose.AheadY != _heading.Y)
                _heading = (pose.AheadX, pose.AheadY, Geometry.Heading(pose.AheadX, pose.AheadY));
            return _heading.Yaw;
        }

        /// <summary>In steps.</summary>
        public int FacingAt(in Prediction at)
        {
            if (Hold != Hold.None || (at.AheadX == 0 && at.AheadY == 0)) return Yaw;
            long x = Math.Abs(at.AheadX), y = Math.Abs(at.AheadY);
            int facing = 0;
            while (facing < YawSteps / 4 && y * WholeNumbers.Cos(2 * facing + 1) > x * WholeNumbers.Sin(2 * facing + 1))
                facing++;
            if (at.AheadX < 0) facing = YawSteps / 2 - facing;
            return (at.AheadY < 0 ? -facing : facing) & (YawSteps - 1);
        }

        /// <summary>Adds the points that are left to walk, in metres.</summary>
        public void AddPathAhead(in Pose pose, List<Point> route)
        {
            for (int i = pose.Next; pose.ToCorner > 0 && i < PointCount; i++)
                route.Add(new Point((double)_points[i].X / Steps, (double)_points[i].Y / Steps));
        }

        private (long X, long Y) Before(int point) => point > 0 ? (_points[point - 1].X, _points[point - 1].Y) : (X, Y);

        private long EndBefore(int point) => point > 0 ? _points[point - 1].End : 0;

        private int NextAfter(double walked)
        {
            int next = 0;
            while (next < PointCount - 1 && _points[next].End <= walked) next++;
            return next;
        }

        /// <summary>Grains of path behind it.</summary>
        private long WalkedBy(long tick)
        {
            long age = AgeAt(tick), before = Change is { } change ? Math.Min(age, AgeAt(change.Tick)) : age;
            return (Speed * before + (Change?.Speed ?? 0) * (age - before)) * Steps * Grains / (SpeedSteps * Beats);
        }
    }
}
