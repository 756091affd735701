using System;
using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>Estimates the zone's present from when frames arrive and how long pings take.</summary>
    internal sealed class ServerClock
    {
        /// <summary>How long a frame's time of arrival counts. The quickest in that time sets the clock.</summary>
        private const double SampleLifeMs = 2500;

        /// <summary>A clock that is further off is set. A nearer one runs up to this share fast or slow.</summary>
        private const double ResetBeyondMs = 200, Slew = 0.1;

        /// <summary>
        /// How late a frame may be before drawn time starts to slow, and how much further it then gets.
        /// </summary>
        private const double GraceMs = 150, CoastMs = 300;

        private const double FirstPingsMs = 250, PingMs = 2000;
        private const int FirstPings = 4, RoundTripsKept = 8, RoundTripsAveraged = 3;

        private readonly double _tickMs, _frameMs;
        private readonly List<(double AtMs, double OffsetMs)> _samples = new(64);
        private readonly List<double> _roundTrips = new(RoundTripsKept);
        private readonly double?[] _pingedAtMs = new double?[16];

        /// <summary>The zone's time less the caller's.</summary>
        private double _offsetMs = double.NaN;

        private double _nextPingMs = double.NegativeInfinity;
        private long _frameTick, _pings;
        private bool _isCoasting;

        public ServerClock(double tickRate, long frameTicks) =>
            (_tickMs, _frameMs) = (1000 / tickRate, frameTicks * (1000 / tickRate));

        /// <summary>The zone's present.</summary>
        public double Tick { get; private set; }

        /// <summary>The tick to draw, which falls behind when frames stop coming.</summary>
        public double DrawnTick { get; private set; }

        /// <summary>Whether the drawn tick has leapt since the last drawing.</summary>
        public bool HasJumped { get; set; }

        /// <summary>The mean of the last few.</summary>
        public double RoundTripMs { get; private set; }

        public void OnFrame(long tick, double nowMs)
        {
            double offsetMs = tick * _tickMs - nowMs;
            for (int i = _samples.Count - 1; i >= 0; i--)
            {
                if (_samples[i].AtMs <= nowMs - SampleLifeMs || _samples[i].OffsetMs <= offsetMs) _samples.RemoveAt(i);
            }
            _samples.Add((nowMs, offsetMs));
            (_frameTick, Tick, DrawnTick) = (tick, Math.Max(Tick, tick), Math.Max(DrawnTick, tick));
            HasJumped |= _isCoasting;
        }

        /// <summary>The number of a ping to send now, if one is due.</summary>
        public long? DuePing(double nowMs)
        {
            if (nowMs < _nextPingMs) return null;
            _nextPingMs = nowMs + (_pings < FirstPings ? FirstPingsMs : PingMs);
            long ping = _pings++ % _pingedAtMs.Length;
            _pingedAtMs[ping] = nowMs;
            return ping;
        }

        public void OnPong(long ping, double nowMs)
        {
            if (ping < 0 || ping >= _pingedAtMs.Length || _pingedAtMs[ping] is not double sentMs) return;
            _pingedAtMs[ping] = null;
            if (_roundTrips.Count == RoundTripsKept) _roundTrips.RemoveAt(0);
            _roundTrips.Add(Math.Max(0, nowMs - sentMs));
            int count = Math.Min(RoundTripsAveraged, _roundTrips.Count);
            double sum = 0;
            for (int i = _roundTrips.Count - count; i < _roundTrips.Count; i++) sum += _roundTrips[i];
            RoundTripMs = sum / count;
        }

        /// <summary>A frame must have come.</summary>
        public void Advance(double nowMs, double elapsedMs)
        {
            // The quickest round trip is the one that waited in no queue, as the quickest frame is.
            double oneWayMs = _roundTrips.Count > 0 ? double.PositiveInfinity : 0;
            foreach (double ms in _roundTrips) oneWayMs = Math.Min(oneWayMs, ms / 2);
            double targetMs = _samples[0].OffsetMs + oneWayMs, errorMs = targetMs - _offsetMs;
            if (Math.Abs(errorMs) <= ResetBeyondMs)
                _offsetMs += Math.Clamp(errorMs, -Slew * elapsedMs, Slew * elapsedMs);
            else (_offsetMs, HasJumped) = (targetMs, true);
            Tick = Math.Max(_frameTick, (nowMs + _offsetMs) / _tickMs);
            double lateMs = Math.Max(0, (Tick - _frameTick) * _tickMs - oneWayMs - _frameMs - GraceMs);
            _isCoasting = lateMs > 0;
            DrawnTick = Tick - (lateMs - CoastMs * (1 - Math.Exp(-lateMs / CoastMs))) / _tickMs;
        }
    }
}
