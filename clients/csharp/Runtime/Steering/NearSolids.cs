using System;

namespace Wayfare
{
    /// <summary>Finds the solids that could stop the driven entity.</summary>
    internal sealed class NearSolids
    {
        /// <summary>Metres from the body beyond which no solid matters to one step.</summary>
        private const double Within = 3;

        private readonly SmoothedEntity _driven;
        private readonly BodyReport _report;
        private readonly EntityRegistry _registry;
        private Obstacle[] _found = new Obstacle[64];
        private long[] _ids = new long[64];

        public NearSolids(SmoothedEntity driven, BodyReport report, EntityRegistry registry) =>
            (_driven, _report, _registry) = (driven, report, registry);

        /// <summary>
        /// In order of id. Each is where its track will be, unless it stands and the zone has said exactly where.
        /// </summary>
        public ReadOnlySpan<Obstacle> Find(Stepper stepper, NavPosition at, long tick)
        {
            EntityKind own = _driven.Track.Kind;
            if (!own.IsSolid) return default;
            int count = 0;
            foreach (SmoothedEntity other in _registry.All)
            {
                Track track = other.Track;
                if (!track.Kind.IsSolid || track.Motion.IsDead || other == _driven
                    || track.Aboard != _driven.Track.Aboard)
                {
                    continue;
                }
                double rise = other.Entity.Z - _driven.Entity.Z;
                if (rise >= own.Height || -rise >= track.Kind.Height) continue;
                long reach = stepper.ReachTo(track.Kind.Radius);
                Pose pose = track.Motion.Sample(tick);
                if (Geometry.Length(pose.X - at.X, pose.Y - at.Y) - (reach + own.MaxStride) / Body.Units > Within)
                    continue;
                long x = WholeNumbers.Round(pose.X * Body.Units), y = WholeNumbers.Round(pose.Y * Body.Units);
                foreach (var (id, dx, dy) in _report.Solids)
                {
                    if (id == track.Id && !pose.IsMoving) (x, y) = (_report.Body.X + dx, _report.Body.Y + dy);
                }
                Insert(count++, track.Id, new Obstacle(x, y, reach));
            }
            return _found.AsSpan(0, count);
        }

        private void Insert(int at, long id, Obstacle solid)
        {
            if (at == _found.Length)
            {
                Array.Resize(ref _found, 2 * at);
                Array.Resize(ref _ids, 2 * at);
            }
            for (; at > 0 && _ids[at - 1] > id; at--) (_ids[at], _found[at]) = (_ids[at - 1], _found[at - 1]);
            (_ids[at], _found[at]) = (id, solid);
        }
    }
}
