using System;

namespace Wayfare
{
    /// <summary>Reads a motion's baseline, and the records that correct it.</summary>
    internal static class MotionReader
    {
        private const int MostPoints = 128, FarthestTile = 1 << 26, BriefYawUnit = 8;

        // An op is coded by its place in the list for what the entity is doing.
        private static readonly Op[] Standing =
        {
            Op.Start, Op.Drift, Op.Turn, Op.More, Op.None, Op.Route,
            Op.Halt, Op.Nudge, Op.Extend, Op.Veer, Op.Remove,
        };

        private static readonly Op[] Drifting =
        {
            Op.Veer, Op.Drift, Op.Turn, Op.More, Op.Halt, Op.Route,
            Op.None, Op.Start, Op.Nudge, Op.Extend, Op.Remove,
        };

        private static readonly Op[] Walking =
        {
            Op.Extend, Op.Nudge, Op.Drift, Op.Route, Op.More, Op.None,
            Op.Halt, Op.Turn, Op.Start, Op.Veer, Op.Remove,
        };

        private static readonly (long X, long Y)[] Veers =
            { (2, 0), (1, 1), (0, 2), (-1, 1), (-2, 0), (-1, -1), (0, -2), (1, -1) };

        private enum Op { Drift, Veer, Halt, Start, Route, Extend, Nudge, Turn, More, None, Remove }

        /// <summary>Fills in a new motion of the entity's kind.</summary>
        public static void ReadBaseline(BitReader input, Motion motion, long tick, long tileX, long tileY)
        {
            BitReader.Within(Math.Max(Math.Abs(tileX), Math.Abs(tileY)), FarthestTile);
            long span = ClientTerrain.ChunkMetres * motion.Steps;
            motion.Restart(tick * Motion.TickBeats, tileX * span + input.Below(span), tileY * span + input.Below(span));
            motion.Yaw = (int)input.Below(Motion.YawSteps);
            motion.Hold = !input.Flag() ? Hold.None : input.Flag() ? Hold.ForGood : Hold.Briefly;
            ReadState(input, motion, tick);
            ReadPace(input, motion, tick);
            if (input.Flag()) ReadPoints(input, motion);
            else (motion.Vx, motion.Vy) = input.Pair(2);
            if (motion.PointCount == 0 && motion.Vx == 0 && motion.Vy == 0) return;
            motion.Start -= input.UInt(9);
            motion.IsBraking = input.Flag();
        }

        public static void ReadRecord(BitReader input, Track track, long tick)
        {
            Motion motion = track.Motion;
            Prediction at = motion.Predict(tick);
            Op[] ops = !at.IsMoving ? Standing : motion.PointCount > 0 ? Walking : Drifting;
            Op op = ops[input.Unary(ops.Length - 1)];
            track.IsRemoved = op == Op.Remove;
            if (track.IsRemoved) return;
            motion.Revision++;
            Apply(input, op == Op.More ? ops[input.Unary(ops.Length - 1)] : op, motion, at, tick);
            if (op != Op.More) return;
            if (input.Flag()) ReadTurn(input, motion);
            if (!input.Flag()) return;
            if (input.Flag()) ReadState(input, motion, tick);
            track.IsTeleported |= input.Flag();
            if (input.Flag()) track.ReadFields(input);
        }

        private static long StepOf(long grains) => WholeNumbers.Near(grains, Motion.Grains);

        private static void Apply(BitReader input, Op op, Motion motion, in Prediction at, long tick)
        {
            if (op is not (Op.None or Op.Turn)) motion.Yaw = motion.FacingAt(at);
            switch (op)
            {
                case Op.None:
                    break;
                case Op.Turn:
                    ReadTurn(input, motion);
                    break;
                case Op.Halt:
                    Restart(motion, at, tick, input.Shift());
                    break;
                case Op.Drift:
                    ReadDrift(input, motion, at, tick);
                    break;
                case Op.Veer:
                    ShiftDrift(motion, at, tick, Veers[input.Bits(3)]);
                    EndBriefHold(motion);
                    break;
                case Op.Start or Op.Route:
                    if (op == Op.Start) Restart(motion, at, tick - input.UInt(2), (0, 0));
                    else Restart(motion, at, tick, input.Shift());
                    motion.Hold = Hold.None;
                    ReadPace(input, motion, tick);
                    ReadPoints(input, motion);
                    break;
                case Op.Nudge:
                    ReadNudge(input, motion, at, tick);
                    break;
                case Op.Extend:
                    if (motion.PointCount == 0) throw WayfareException.Malformed("it extends no path");
                    motion.DropPassed(at.Next);
                    ReadPoints(input, motion);
                    break;
                default:
                    throw WayfareException.Malformed("a correction is out of place");
            }
        }

        private static void Restart(Motion motion, in Prediction at, long tick, (long X, long Y) shift) =>
            motion.Restart(tick * Motion.TickBeats, StepOf(at.X) + shift.X, StepOf(at.Y) + shift.Y);

        /// <summary>A shift suggests a change of velocity: 1.8 times itself, over the motion's age and 0.2 s.</summary>
        private static void ShiftDrift(Motion motion, in Prediction at, long tick, (long X, long Y) shift)
        {
            long age = at.IsMoving ? motion.AgeAt(tick) : 0;
            long gain = 9 * Motion.Grains * motion.Beats * motion.VelocitySteps;
            long over = motion.Steps * (5 * age + motion.Beats);
            Restart(motion, at, tick, shift);
            motion.Vx = StepOf(at.Vx + shift.X * gain / over);
            motion.Vy = StepOf(at.Vy + shift.Y * gain / over);
        }

        private static void ReadDrift(BitReader input, Motion motion, in Prediction at, long tick)
        {
            long unit = at.IsMoving && 20 * motion.AgeAt(tick) < 17 * motion.Beats ? 4 : 1;
            ShiftDrift(motion, at, tick, input.Shift());
            var (missX, missY) = input.Pair(1);
            motion.Vx += unit * missX;
            motion.Vy += unit * missY;
            long squared = motion.Vx * motion.Vx + motion.Vy * motion.Vy;
            bool slows = squared * Motion.Grains * Motion.Grains < at.Vx * at.Vx + at.Vy * at.Vy;
            motion.IsBraking = unit == 1 && slows && input.Flag() && squared != 0;
            EndBriefHold(motion);
        }

        /// <summary>A drift of under 1 m/s says little about where a body faces.</summary>
        private static void EndBriefHold(Motion motion)
        {
            bool isBrisk = motion.Vx * motion.Vx + motion.Vy * motion.Vy >= motion.VelocitySteps * motion.VelocitySteps;
            if (isBrisk && motion.Hold == Hold.Briefly) motion.Hold = Hold.None;
        }

        private static void ReadNudge(BitReader input, Motion motion, in Prediction at, long tick)
        {
            if (at.Span == 0) throw WayfareException.Malformed("it nudges along no path");
            var (along, across) = input.Shift();
            long x = StepOf(at.X + (along * at.AheadX - across * at.AheadY) * Motion.Grains / at.Span);
            long y = StepOf(at.Y + (along * at.AheadY + across * at.AheadX) * Motion.Grains / at.Span);
            motion.Rebase(tick * Motion.TickBeats, x, y, at.Next + input.Unary(MostPoints));
            ReadPace(input, motion, tick);
        }

        /// <summary>Adds points to the end of the path.</summary>
        private static void ReadPoints(BitReader input, Motion motion)
        {
            long steps = motion.Steps;
            long Centre(long from, long cells) => (WholeNumbers.Floor(from, steps) + cells) * steps + steps / 2;
            for (long count = input.UInt(1, MostPoints - 1); count >= 0; count--)
            {
                bool isCentre = input.Flag();
                var (dx, dy) = input.Pair(isCentre ? 3 : 5);
                var (x, y) = motion.LastPoint;
                motion.Add(isCentre ? Centre(x, dx) : x + dx, isCentre ? Centre(y, dy) : y + dy);
            }
            BitReader.Within(motion.PointCount, MostPoints);
        }

        private static void ReadPace(BitReader input, Motion motion, long tick)
        {
            if (motion.Change?.Tick <= tick) (motion.Speed, motion.Change) = (motion.SpeedAt(tick), null);
            if (!input.Flag()) return;
            motion.Speed = input.UInt(8);
            motion.Change = input.Flag() ? (tick + input.Int(4), input.UInt(8)) : null;
        }

        private static void ReadState(BitReader input, Motion motion, long tick)
        {
            (motion.IsDead, motion.IsPushed, motion.Layer) = (input.Flag(), input.Flag(), (int)input.UInt(0, 255));
            motion.Height = input.Flag() ? input.Int(5) : null;
            motion.Arc = input.Flag() ? (tick - input.UInt(), input.Int(5), input.Int(6)) : null;
        }

        private static void ReadTurn(BitReader input, Motion motion)
        {
            motion.Hold = !input.Flag() ? Hold.Briefly : input.Flag() ? Hold.ForGood : Hold.None;
            if (motion.Hold == Hold.Briefly)
                motion.Yaw = BriefYawUnit * (int)input.Below(Motion.YawSteps / BriefYawUnit);
            else if (motion.Hold == Hold.ForGood) motion.Yaw = (int)input.Below(Motion.YawSteps);
        }
    }
}
