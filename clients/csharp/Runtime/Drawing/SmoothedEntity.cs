using System;

namespace Wayfare
{
    /// <summary>Turns an entity's predictions, which jump at each correction, into something smooth to draw.</summary>
    internal sealed class SmoothedEntity
    {
        public readonly Entity Entity;
        public Track Track;

        /// <summary>The ship whose deck it is on.</summary>
        public SmoothedEntity? Ship;

        /// <summary>Whether it is seen across the zone, is shown, and is driven by this client.</summary>
        public bool IsWide, IsShown, IsDriven;

        /// <summary>Whether the next drawing is a jump.</summary>
        public bool Snaps = true;

        /// <summary>The registry's count of the last frame in which it had a track.</summary>
        public long LastFrame;

        /// <summary>Where it is drawn: on a deck, or else in the world.</summary>
        public (double X, double Y, double Z, double Yaw) Place;

        /// <summary>Metres, or metres a second, that count as none.</summary>
        private const double Negligible = 0.002;

        /// <summary>
        /// Metres a second above which a body that is drawn too far ahead slows down and never backs up.
        /// </summary>
        private const double NoBackingAbove = 1;

        /// <summary>
        /// Of its speed: how much faster the player's own body is drawn while it makes up lost ground.
        /// </summary>
        private const double CatchUp = 0.5;

        /// <summary>
        /// Seconds for which a body keeps to its storey while the zone's word on it may still be on the way.
        /// </summary>
        private const double LayerPatience = 0.4;

        /// <summary>Metres a metre. A quicker change of height is a step.</summary>
        private const double SteepestSlope = 1.25;

        /// <summary>What it was last drawn from. A change means that the target has jumped.</summary>
        private (object? Owner, int Revision) _source;

        /// <summary>The node that it was last drawn in. Most frames find it there still.</summary>
        private (NavAgent Agent, int Version, int X, int Y, int Layers, int Layer, Node Node) _recent;

        private SmoothedEntity? _placedOn;
        private double _offX, _offY, _floor, _doubtSeconds;
        private Ground _ground;

        /// <summary>Metres above its arc at which it is drawn, while it is in the air.</summary>
        private double? _offArc;

        /// <summary>Set from a push until its drawing has settled.</summary>
        private bool _isKnocked;

        public SmoothedEntity(Track track) => (Track, Entity) = (track, new Entity(track.Id, track.Kind));

        /// <summary>The floor that it is drawn on.</summary>
        public int Layer { get; private set; }

        /// <summary>Forgets the source, so that the next drawing blends from where it is.</summary>
        public void Unsettle() => _source = default;

        /// <summary>For a ship: where a place on its deck is drawn.</summary>
        public (double X, double Y) FromDeck(double x, double y)
        {
            double ahead = x - Track.Hull!.Length / 2 - 0.5, across = y - Track.Hull.Beam / 2 - 0.5;
            double cos = Math.Cos(Place.Yaw), sin = Math.Sin(Place.Yaw);
            return (Place.X + ahead * cos - across * sin, Place.Y + ahead * sin + across * cos);
        }

        /// <summary>Metres, while its track has it in the air.</summary>
        public double? HeightOnArc(double tick)
        {
            if (Track.Motion.Arc is not var (start, height, rise)) return null;
            EntityKind kind = Track.Kind;
            double age = Math.Max(0, tick - start);
            double z = (double)height / Motion.HeightSteps
                + rise * age / (8 * kind.TickRate) - kind.Pull * age * age / (2 * Body.HeightUnits);
            return Ship is null ? Math.Min(z, Airspace.RoomOver(kind.Agent, Place.X, Place.Y, Place.Z)) : z;
        }

        public void DrawFromTrack(DrawStep step, double tick)
        {
            Motion motion = Track.Motion;
            Pose pose = motion.Sample(tick);
            IsDriven = false;
            Draw(step, pose, motion.YawAt(pose), motion.Layer, (motion, motion.Revision), HeightOnArc(tick));
        }

        /// <summary>
        /// Draws it towards a target, whose source stays the same while that is smooth. The air is its height while
        /// it is off the ground, and the floor that of one which the terrain does not have.
        /// </summary>
        public void Draw(
            DrawStep step,
            in Pose target,
            double yaw,
            int layer,
            (object, int) source,
            double? air = null,
            double? floor = null)
        {
            Motion motion = Track.Motion;
            if (Ship != _placedOn) ChangeDeck();
            var (x, y, z, _) = Place;
            bool leaps = source != _source;
            if (leaps)
            {
                _source = source;
                _offX = x - (target.X - target.Vx * step.Seconds);
                _offY = y - (target.Y - target.Vy * step.Seconds);
                Snaps |= Geometry.Length(_offX, _offY) > step.SnapDistance;
            }
            if (Snaps) _offX = _offY = 0;
            else if (_offX != 0 || _offY != 0) ShrinkOffset(step, target);
            (Place.X, Place.Y) = (target.X + _offX, target.Y + _offY);
            _isKnocked = motion.IsPushed || (_isKnocked && (_offX != 0 || _offY != 0));
            if (_isKnocked && !Snaps && motion.Height is null) KeepOutOfWalls(target, x, y);
            double moved = Geometry.Length(Place.X - x, Place.Y - y);
            DrawHeight(step, floor ?? (double?)motion.Height / Motion.HeightSteps, layer, moved);
            // Word of a jump comes late, so the body catches up with its arc. The player's own is on it from the start.
            if (air is null || Snaps) _offArc = null;
            else _offArc = (leaps ? z - air : _offArc ?? (IsDriven ? 0 : z - air)) * (1 - step.Blend);
            if (air is double height) Place.Z = Math.Max(height + (_offArc ?? 0), Math.Min(Place.Z, _floor));

            double cap = motion.IsPushed ? double.PositiveInfinity : Track.Kind.MaxSpeed;
            if (Snaps)
            {
                Entity.Speed = Math.Min(cap, Geometry.Length(target.Vx, target.Vy));
                Entity.TurnRate = 0;
                Place.Yaw = Geometry.Wrap(yaw);
            }
            else if (step.Seconds > 0)
            {
                Entity.Speed = Math.Min(cap, Approach(Entity.Speed, Math.Min(cap, moved / step.Seconds), step.Blend));
                Turn(step, yaw);
            }
            Publish(target, air.HasValue);
            Snaps = false;
        }

        private static double Approach(double value, double target, double share) =>
            Math.Abs(target - value) < Negligible ? target : value + (target - value) * share;

        private void Publish(in Pose target, bool isInAir)
        {
            Entity entity = Entity;
            double lastYaw = entity.Yaw;
            if (Ship is null)
            {
                (entity.X, entity.Y, entity.Z, entity.Yaw) = Place;
                entity.Target = (target.X, target.Y);
            }
            else
            {
                (entity.X, entity.Y) = Ship.FromDeck(Place.X, Place.Y);
                (entity.Z, entity.Yaw) = (Ship.Place.Z + Place.Z, Geometry.Wrap(Place.Yaw + Ship.Place.Yaw));
                entity.Target = Ship.FromDeck(target.X, target.Y);
            }
            entity.Aboard = Ship?.Entity.Id;
            entity.Hull = Track.Hull;
            entity.IsAirborne = isInAir && Place.Z > _floor;
            entity.Gait = Track.Motion.IsDead
                ? Gait.Dead
                : Animation.GaitFor(entity.Gait, entity.Speed, Track.Kind.RunsAbove, _ground);
            if (entity.Yaw == lastYaw) return;
            entity.Facing4 = Animation.FacingFor(4, entity.Facing4, entity.Yaw);
            entity.Facing8 = Animation.FacingFor(8, entity.Facing8, entity.Yaw);
        }

        /// <summary>Keeps it where it was drawn, as it boards or leaves a ship.</summary>
        private void ChangeDeck()
        {
            Place = (Entity.X, Entity.Y, Entity.Z, Entity.Yaw);
            if (Ship is { Place: var ship, Track: { Hull: { } hull } })
            {
                double dx = Place.X - ship.X, dy = Place.Y - ship.Y, cos = Math.Cos(ship.Yaw), sin = Math.Sin(ship.Yaw);
                Place.X = dx * cos + dy * sin + hull.Length / 2 + 0.5;
                Place.Y = dy * cos - dx * sin + hull.Beam / 2 + 0.5;
                (Place.Z, Place.Yaw) = (Place.Z - ship.Z, Place.Yaw - ship.Yaw);
            }
            (_placedOn, _source, _floor) = (Ship, default, Place.Z);
        }

        private void ShrinkOffset(DrawStep step, in Pose target)
        {
            double speed = Geometry.Length(target.Vx, target.Vy), share = step.Blend, putOff = 0;
            if (speed > NoBackingAbove)
            {
                // The part of this frame's correction, along its way, that is put off.
                double ahead = share * (_offX * target.Vx + _offY * target.Vy) / speed, most = speed * step.Seconds;
                double least = IsDriven && !Track.Motion.IsPushed ? -CatchUp * most : double.NegativeInfinity;
                putOff = (ahead - Math.Clamp(ahead, least, most)) / speed;
            }
            (_offX, _offY) = (_offX * (1 - share) + target.Vx * putOff, _offY * (1 - share) + target.Vy * putOff);
            if (Geometry.Length(_offX, _offY) < Negligible) _offX = _offY = 0;
        }

        /// <summary>
        /// A push's path is clear of walls, but the blend from where the body was drawn might cut through one.
        /// </summary>
        private void KeepOutOfWalls(in Pose target, double lastX, double lastY)
        {
            NavAgent agent = Track.Kind.Agent;
            int layer = agent.LayerNear(target.X, target.Y, _floor);
            if (agent.NodeAt(target.X, target.Y, layer).IsOpen)
            {
                var body = Body.At(agent, new NavPosition(target.X, target.Y, layer));
                new Slider(agent, agent.Nodes).Slide(ref body, (long)(_offX * Body.Units), (long)(_offY * Body.Units));
                (Place.X, Place.Y) = (body.InMetres.X, body.InMetres.Y);
            }
            else if (Geometry.Length(target.X - lastX, target.Y - lastY) < 1) (Place.X, Place.Y) = (lastX, lastY);
        }

        private void Turn(DrawStep step, double yaw)
        {
            double most = (Track.Hull?.TurnRate ?? step.TurnRate) * step.Seconds;
            double turned = Math.Max(-most, Math.Min(Geometry.Wrap(yaw - Place.Yaw), most));
            bool turns = Math.Abs(turned) > 1e-9;
            if (turns) Place.Yaw = Geometry.Wrap(Place.Yaw + turned);
            Entity.TurnRate = Approach(Entity.TurnRate, turns ? turned / step.Seconds : 0, step.Blend);
        }

        private void DrawHeight(DrawStep step, double? floor, int layer, double moved)
        {
            double before = _floor;
            bool afresh = Snaps || _ground == Ground.Closed;
            if (floor is double given)
                (_floor, _ground) = (given, Ground.Open | (Track.Kind.Mover.Flies == Habit.Always ? Ground.Flying : 0));
            else FindFloor(step, layer, afresh);
            // Feet follow a slope at once, and only a step is eased.
            double rise = _floor - before;
            if (Track.Kind.Terrain.IsSloped && Math.Abs(rise) <= SteepestSlope * moved) Place.Z += rise;
            Place.Z = afresh ? _floor : Approach(Place.Z, _floor, step.Blend);
        }

        private void FindFloor(DrawStep step, int saidLayer, bool afresh)
        {
            NavAgent agent = Track.Kind.Agent;
            int x = agent.NodeOf(Place.X), y = agent.NodeOf(Place.Y), version = agent.Terrain.Version;
            if (_recent.X != x || _recent.Y != y || _recent.Version != version || _recent.Agent != agent)
                _recent = (agent, version, x, y, agent.Terrain.LayersAt(x, y), NodeGraph.NoLayer, default);
            int said = Math.Min(saidLayer, _recent.Layers - 1);
            int nearest = _recent.Layers > 1 && !afresh && _offArc is null
                ? agent.LayerNear(Place.X, Place.Y, _floor)
                : said;
            _doubtSeconds = nearest == said ? 0 : _doubtSeconds + step.Seconds;
            int layer = _doubtSeconds < LayerPatience ? nearest : said;
            if (_recent.Layer != layer) (_recent.Layer, _recent.Node) = (layer, agent.Nodes.NodeAt(x, y, layer));
            // A small error can put it over the edge of a wall, whose top is no place to draw it.
            if (!_recent.Node.IsOpen && !afresh) return;
            Layer = layer;
            _ground = _recent.Node.Ground;
            _floor = agent.LevelAt(Place.X, Place.Y, layer, _recent.Node);
        }
    }
}
