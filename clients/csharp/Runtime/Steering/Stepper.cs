using System;

namespace Wayfare
{
    /// <summary>Takes one tick of a player's steering, exactly as the zone does.</summary>
    internal sealed class Stepper
    {
        /// <summary>A surface's factor on speed counts in these parts.</summary>
        private const int PaceSteps = 1024;

        private static readonly int[] Lanes = { 0, 1, -1 };

        private readonly EntityKind _kind;
        private readonly Airspace _airspace = new();

        public Stepper(EntityKind kind) => (_kind, Agent) = (kind, kind.Agent);

        /// <summary>The mover on the ground or the deck that it is on.</summary>
        public NavAgent Agent { get; set; }

        /// <summary>How far its centre keeps from that of another solid, whose radius is in metres.</summary>
        public long ReachTo(double otherRadius)
        {
            long own = Agent.Mover.Movement == Movement.Free
                ? (long)Math.Ceiling(Agent.Mover.Radius * Body.Units) + Slider.Slack
                : Agent.Nodes.Width * Body.Units / 2;
            return own + (long)Math.Ceiling(otherRadius * Body.Units);
        }

        /// <summary>The stride where a body is, given that on ordinary ground.</summary>
        public long StrideAt(in Body body, long stride)
        {
            NavPosition at = body.InMetres;
            long pace = (long)(Agent.NodeAt(at.X, at.Y, at.Layer).Speed * (double)PaceSteps);
            return (long)Math.Min(_kind.MaxStride, Math.Floor((double)stride * pace / PaceSteps));
        }

        /// <summary>In height units.</summary>
        public long FloorUnder(in Body body)
        {
            NavPosition at = body.InMetres;
            return (long)Math.Floor(Agent.LevelAt(at.X, at.Y, at.Layer) * Body.HeightUnits);
        }

        /// <summary>Moves a body by one input, and returns the direction asked for in radians, if any.</summary>
        public double? Step(ref Body body, int input, long stride, ReadOnlySpan<Obstacle> solids)
        {
            const double HeightUnits = Body.HeightUnits;
            int move = input % SteeringInput.Jump;
            if (_kind.Pull == 0) return MoveAcross(new Slider(Agent, Agent.Nodes, solids), ref body, move, stride);
            NavPosition from = body.InMetres;
            long floor = FloorUnder(body);
            if (input >= SteeringInput.Jump && _kind.Lift > 0 && !body.IsInAir) body.TakeOff(floor, _kind.Lift);
            // A wide body may come down across an edge that it could not walk over, and leaves that as it came.
            ILinks links = !body.IsInAir && Agent.NodeAt(from.X, from.Y, from.Layer).IsOpen
                ? Agent.Nodes
                : _airspace.At(Agent, (body.IsInAir ? body.Z : floor) / HeightUnits, floor / HeightUnits);
            double? yaw = MoveAcross(new Slider(Agent, links, solids), ref body, move, stride);
            NavPosition to = body.InMetres;
            double across = Math.Abs(to.X - from.X) + Math.Abs(to.Y - from.Y);
            double drop = (floor - FloorUnder(body)) / HeightUnits;
            bool falls =
                Agent.Mover.Flies == Habit.Never && drop > Math.Max(Math.Min(1, Agent.Mover.Climb), 1.25 * across);
            if (falls && !body.IsInAir) body.TakeOff(floor, 0);
            if (body.IsInAir) Fly(ref body);
            return yaw;
        }

        /// <summary>
        /// A tile mover stops at each centre, and leaves one only for a tile that is linked and free.
        /// </summary>
        private static void StepTowardsTile(Slider slider, ref Body body, int angle, long most)
        {
            static long ToCentre(int sign, long past) => sign == 0 ? Body.Units : past < 0 ? -past : Body.Units - past;
            int signX = Math.Sign(WholeNumbers.Cos(angle)), signY = Math.Sign(WholeNumbers.Sin(angle));
            long pastX = signX * slider.OffsetOf(body.X), pastY = signY * slider.OffsetOf(body.Y);
            long left = Math.Min(ToCentre(signX, pastX), ToCentre(signY, pastY));
            if (pastX + pastY >= 0)
            {
                int eighth = angle / (WholeNumbers.Angles / 8), direction = eighth / 2 + 4 * (eighth % 2);
                if ((slider.LinksAt(body) & (1 << direction)) == 0) return;
                foreach (Obstacle solid in left == Body.Units ? slider.Solids : default)
                {
                    long least = Math.Min(solid.Reach * solid.Reach, body.SquaredGap(solid.X, solid.Y));
                    for (int ahead = Body.Units / 2; ahead <= Body.Units; ahead *= 2)
                    {
                        if (body.SquaredGap(solid.X - signX * ahead, solid.Y - signY * ahead) < least) return;
                    }
                }
            }
            // Strides are rounded down, and what that leaves of a tile must not cost another tick.
            long units = left <= most + most / 64 ? left : most;
            slider.WithoutSolids.Slide(ref body, signX * units, signY * units);
        }

        private static Body Sidestep(Slider slider, Body body, bool alongX, long sideways, long onwards)
        {
            slider.Slide(ref body, alongX ? 0 : sideways, alongX ? sideways : 0);
            slider.Slide(ref body, alongX ? onwards : 0, alongX ? 0 : onwards);
            return body;
        }

        private double? MoveAcross(Slider slider, ref Body body, int move, long stride)
        {
            const int Angles = WholeNumbers.Angles;
            if (move == SteeringInput.Still) return null;
            Movement movement = Agent.Mover.Movement;
            int sector = movement == Movement.Free ? 1 : Angles / (movement == Movement.Tiles4 ? 4 : 8);
            int angle = (move % Angles + sector / 2) / sector * sector % Angles;
            long asked = stride * (move / Angles + 1) / SteeringInput.Strengths;
            long dx = asked * WholeNumbers.Cos(angle) / WholeNumbers.UnitLength;
            long dy = asked * WholeNumbers.Sin(angle) / WholeNumbers.UnitLength;
            // The table's rounding must not make any direction faster.
            while (dx * dx + dy * dy > asked * asked) (dx, dy) = (dx - Math.Sign(dx), dy - Math.Sign(dy));
            if (Agent.CellSize < 1) SlidePastNotches(slider, ref body, dx, dy, asked);
            else if (movement == Movement.Free) slider.Slide(ref body, dx, dy);
            else StepTowardsTile(slider, ref body, angle, Math.Max(Math.Abs(dx), Math.Abs(dy)));
            return angle * Geometry.FullTurn / Angles;
        }

        /// <summary>
        /// On fine cells a slanting wall is a flight of notches. A body that one stops steps into a lane that leads on.
        /// </summary>
        private void SlidePastNotches(Slider slider, ref Body body, long dx, long dy, long stride)
        {
            Body start = body;
            slider.Slide(ref body, dx, dy);
            if (4 * ((body.X - start.X) * dx + (body.Y - start.Y) * dy) >= stride * stride) return;
            long cell = (long)(Agent.CellSize * Body.Units);
            for (int axis = 0; axis < 2; axis++)
            {
                bool alongX = (Math.Abs(dx) >= Math.Abs(dy)) == (axis == 0);
                long Made(in Body end) => Math.Abs(alongX ? end.X - start.X : end.Y - start.Y);
                var (ahead, aside) = alongX ? (dx, dy) : (dy, dx);
                if (2 * Made(body) >= Math.Abs(ahead)) continue;
                foreach (int lane in Lanes)
                {
                    long sideways = lane * cell - slider.OffsetOf(alongX ? start.Y : start.X);
                    long gain = Made(Sidestep(slider, start, alongX, sideways, Math.Sign(ahead) * 4 * cell));
                    if (gain < cell || gain * Math.Abs(ahead) <= -2 * sideways * aside) continue;
                    long first = Math.Min(Math.Abs(sideways), stride), then = Math.Min(Math.Abs(ahead), stride - first);
                    body = Sidestep(slider, start, alongX, Math.Sign(sideways) * first, Math.Sign(ahead) * then);
                    return;
                }
            }
        }

        private void Fly(ref Body body)
        {
            NavPosition at = body.InMetres;
            long floor = FloorUnder(body), z = body.Z + body.Rise - _kind.Pull / 2;
            double feet = (double)Math.Max(floor, body.Z) / Body.HeightUnits;
            double room = Math.Floor(Airspace.RoomOver(Agent, at.X, at.Y, feet) * Body.HeightUnits);
            body.Rise -= _kind.Pull;
            if (z > room) (z, body.Rise) = ((long)room, Math.Min(body.Rise, 0));
            body.Z = Math.Max(floor, z);
            if (body.Z == floor && body.Rise <= 0) body.Land();
        }
    }
}
