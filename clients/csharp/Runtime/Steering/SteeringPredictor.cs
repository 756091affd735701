using System;
using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>The solids that would stop the body at a place and a tick, in order of id.</summary>
    internal delegate ReadOnlySpan<Obstacle> SolidsAt(NavPosition at, long tick);

    /// <summary>
    /// Predicts a steered body by running the zone's own steps ahead of it, and replays them when the zone disagrees.
    /// </summary>
    internal sealed class SteeringPredictor
    {
        public readonly Stepper Stepper;

        /// <summary>The direction of the last input.</summary>
        public double Yaw;

        /// <summary>How far it is drawn from the place before the last input to that after it.</summary>
        public double Phase = 1;

        /// <summary>Aboard, where the bow is drawn now.</summary>
        public int? DeckYaw;

        private readonly List<SentInput> _inputs = new(64);

        /// <summary>The stride on ordinary ground, from after each tick.</summary>
        private readonly List<(long After, long Stride)> _strides = new(8);

        private readonly double _tickRate;
        private readonly SolidsAt _solidsAt;
        private Body _at, _before;

        /// <summary>Metres: its height before the last step, if it was in the air at either end of that.</summary>
        private double? _beforeZ;

        private long _lastTick;

        public SteeringPredictor(EntityKind kind, SolidsAt solidsAt) =>
            (Stepper, _tickRate, _solidsAt) = (new Stepper(kind), kind.TickRate, solidsAt);

        /// <summary>Counts the jumps of the prediction.</summary>
        public int Revision { get; private set; }

        public int Unacknowledged => _inputs.Count;

        /// <summary>After the last input.</summary>
        public NavPosition Place => _at.InMetres;

        public bool IsInAir => _at.IsInAir;

        public bool IsBusy => _inputs.Count > 0 || Phase < 1;

        /// <summary>Metres, while it is drawn in the air.</summary>
        public double? Height =>
            IsInAir || (_beforeZ.HasValue && Phase < 1) ? (_beforeZ ?? Z) + (Z - (_beforeZ ?? Z)) * Phase : null;

        /// <summary>Whether a tile mover has yet to finish the step that it is taking.</summary>
        public bool IsBetweenTiles
        {
            get
            {
                var slider = new Slider(Stepper.Agent, Stepper.Agent.Nodes);
                bool isCentred = slider.OffsetOf(_at.X) == 0 && slider.OffsetOf(_at.Y) == 0;
                return Stepper.Agent.Mover.Movement != Movement.Free && !isCentred
                    && _at.SquaredGap(_before.X, _before.Y) > 0;
            }
        }

        private double Z => (double)(IsInAir ? _at.Z : Stepper.FloorUnder(_at)) / Body.HeightUnits;

        public void RestAt(NavPosition place)
        {
            _at = _before = Body.At(Stepper.Agent, place);
            (_beforeZ, Phase) = (null, 1);
            Revision++;
        }

        /// <summary>
        /// Takes an input that reaches the zone by a tick, and that follows the last if that was one step ago.
        /// </summary>
        public void Step(long seq, int input, long arrival, bool follows)
        {
            _lastTick = follows ? _lastTick + 1 : Math.Max(_lastTick + 1, arrival);
            _inputs.Add(
                new SentInput { Seq = seq, Input = input, DeckYaw = DeckYaw, Tick = _lastTick, Follows = follows });
            Advance(_inputs[^1]);
            Phase--;
        }

        /// <summary>Takes in a frame: the body's strides, and which inputs are done. Returns whether any is.</summary>
        public bool Acknowledge(BodyReport report, long ack, long tick)
        {
            int done = 0;
            while (done < _inputs.Count && _inputs[done].Seq <= ack) done++;
            _inputs.RemoveRange(0, done);
            _lastTick = tick;
            for (int i = 0; i < _inputs.Count; i++)
            {
                SentInput sent = _inputs[i];
                _lastTick = sent.Tick = sent.Follows && (i > 0 || done > 0)
                    ? _lastTick + 1
                    : Math.Max(_lastTick + 1, sent.Tick);
                _inputs[i] = sent;
            }
            _strides.Clear();
            _strides.Add((long.MinValue, report.Stride));
            foreach (var (after, stride) in report.Strides) _strides.Add((tick + after, stride));
            return done > 0;
        }

        /// <summary>Runs the inputs that are not done again, from where the zone has the body.</summary>
        public void Reconcile(Body truth)
        {
            Body at = _at, before = _before;
            (_at, _before.X, _before.Y) = (truth, before.X + truth.X - at.X, before.Y + truth.Y - at.Y);
            foreach (SentInput sent in _inputs) Advance(sent);
            long off = Math.Max(_at.SquaredGap(at.X, at.Y), _before.SquaredGap(before.X, before.Y));
            if (off > 4 * Slider.Slack * Slider.Slack
                || (_at.Layer, _at.IsInAir, _at.Z) != (at.Layer, at.IsInAir, at.Z))
            {
                Revision++;
            }
        }

        public Pose Sample()
        {
            NavPosition at = Place, before = _before.InMetres;
            double dx = at.X - before.X, dy = at.Y - before.Y, rate = Phase < 1 ? _tickRate : 0;
            return new Pose
            {
                X = at.X - dx * (1 - Phase),
                Y = at.Y - dy * (1 - Phase),
                Vx = dx * rate,
                Vy = dy * rate,
            };
        }

        /// <summary>Metres a second at a place, in a tick.</summary>
        public double SpeedAt(NavPosition place, double tick) =>
            StrideAt(Body.At(Stepper.Agent, place), tick) * _tickRate / Body.Units;

        private long StrideAt(in Body body, double tick)
        {
            long usual = 0;
            foreach (var (after, stride) in _strides) usual = after < tick ? stride : usual;
            return Stepper.StrideAt(body, usual);
        }

        private void Advance(SentInput sent)
        {
            double z = Z;
            _before = _at;
            int input = DeckYaw is int now ? SteeringInput.OnDeck(sent.Input, sent.DeckYaw ?? now) : sent.Input;
            Yaw = Stepper.Step(ref _at, input, StrideAt(_at, sent.Tick), _solidsAt(Place, sent.Tick)) ?? Yaw;
            _beforeZ = _before.IsInAir || IsInAir ? z : null;
        }

        /// <summary>
        /// An input that the zone has not acknowledged, and the tick in which it is expected to take it.
        /// </summary>
        private struct SentInput
        {
            public long Seq, Tick;
            public int Input;
            public int? DeckYaw;
            public bool Follows;
        }
    }
}
