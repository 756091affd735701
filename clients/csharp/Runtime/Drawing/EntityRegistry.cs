using System;
using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>The entities that the client knows of, and which of them it shows.</summary>
    internal sealed class EntityRegistry
    {
        public readonly EntityCollection Shown = new(), Owned = new();
        public readonly List<SmoothedEntity> All = new();

        /// <summary>
        /// An entity enters at the view's radius, and leaves this share of it further out, or at least these metres.
        /// </summary>
        private const double HysteresisShare = 0.05, LeastHysteresis = 2;

        private readonly Dictionary<long, SmoothedEntity> _byId = new();
        private readonly List<SmoothedEntity> _ships = new();
        private readonly Queue<ClientEvent> _events;

        /// <summary>A step of no time.</summary>
        private readonly DrawStep _still;

        private long _frame;

        public EntityRegistry(Queue<ClientEvent> events, ClientOptions options) =>
            (_events, _still) = (events, new DrawStep(options));

        /// <summary>Where the view was centred at the last frame.</summary>
        public (double X, double Y)? Centre { get; private set; }

        public SmoothedEntity? Find(long? id) =>
            id.HasValue && _byId.TryGetValue(id.Value, out var found) ? found : null;

        /// <summary>After each frame: gives each entity its finest track, and takes in the fields that came.</summary>
        public void Follow(List<Track> tracks)
        {
            _frame++;
            foreach (Track track in tracks)
            {
                SmoothedEntity smoothed = Admit(track);
                smoothed.IsWide = track.IsWide || (smoothed.IsWide && smoothed.LastFrame == _frame);
                (smoothed.Track, smoothed.LastFrame) = (track, _frame);
                smoothed.Snaps |= track.IsTeleported;
                track.IsTeleported = false;
                foreach (var (field, value) in track.News) SetField(smoothed, field, value);
                track.News.Clear();
            }
            _ships.Clear();
            int kept = 0;
            for (int i = 0; i < All.Count; i++)
            {
                if (All[i].LastFrame == _frame) All[kept++] = All[i];
                else Dismiss(All[i]);
            }
            All.RemoveRange(kept, All.Count - kept);
            foreach (SmoothedEntity smoothed in All)
            {
                if (smoothed.Track.Hull is not null) _ships.Add(smoothed);
                smoothed.Ship = Find(smoothed.Track.Aboard) is { Track: { Hull: not null } } ship ? ship : null;
            }
        }

        public void SetOwned(long id, bool isOwned)
        {
            if (Find(id)?.Entity is not { } entity) return;
            (entity.IsOwned, entity.Journey) = (isOwned, null);
            Owned.Set(entity, isOwned);
        }

        public void ClearOwned()
        {
            foreach (Entity entity in Owned) entity.IsOwned = false;
            Owned.Clear();
        }

        public void TakeSecrets(long id, BitReader input)
        {
            if (Find(id) is not { Track: { Kind: var kind } } smoothed) return;
            for (int i = 0; i < kind.Secrets.Types.Length; i++)
            {
                if (input.Flag()) SetField(smoothed, kind.Fields.Types.Length + i, kind.Secrets.Types[i].Read(input));
            }
            input.Finish();
        }

        /// <summary>
        /// Lets entities enter and leave. Tiles reach beyond the radius, and what lies there is known but not shown.
        /// </summary>
        public void Review(View? view, long? controls, long tick)
        {
            // A ship is drawn whether it is shown or not, since its riders may be.
            foreach (SmoothedEntity ship in _ships)
            {
                if (ship.Snaps) ship.DrawFromTrack(_still, tick);
            }
            Centre = view?.At
                ?? (Find(controls) is { } driven ? PlaceOf(driven, tick) : view is { } some ? (some.X, some.Y) : null);
            double radius = view?.Radius ?? 0, outer = radius + Math.Max(LeastHysteresis, HysteresisShare * radius);
            foreach (SmoothedEntity smoothed in All)
            {
                var (x, y) = PlaceOf(smoothed, tick);
                bool isInView = Centre is { } centre
                    && Geometry.Length(x - centre.X, y - centre.Y) <= (smoothed.IsShown ? outer : radius);
                Show(smoothed, isInView || smoothed.IsWide || smoothed.Entity.IsOwned, tick);
            }
        }

        /// <summary>Draws all but one, which is drawn by someone else.</summary>
        public void Draw(DrawStep step, ServerClock clock, SmoothedEntity? except)
        {
            for (int i = 0; clock.HasJumped && i < All.Count; i++)
            {
                if (All[i] != except) All[i].Unsettle();
            }
            foreach (SmoothedEntity ship in _ships)
            {
                if (ship != except) ship.DrawFromTrack(step, clock.DrawnTick);
            }
            foreach (SmoothedEntity each in All)
            {
                if (each != except && each.IsShown && each.Track.Hull is null)
                    each.DrawFromTrack(step, clock.DrawnTick);
            }
        }

        public void Clear()
        {
            Follow(new List<Track>());
            Centre = null;
        }

        private static (double X, double Y) PlaceOf(SmoothedEntity smoothed, long tick)
        {
            Pose pose = smoothed.Track.Motion.Sample(tick);
            return smoothed.Ship?.FromDeck(pose.X, pose.Y) ?? (pose.X, pose.Y);
        }

        private SmoothedEntity Admit(Track track)
        {
            if (Find(track.Id) is { } known)
            {
                // A ship's copy of its kind has the same fields.
                if (known.Track.Kind.Fields == track.Kind.Fields) return known;
                Dismiss(known);
                All.Remove(known);
            }
            All.Add(_byId[track.Id] = new SmoothedEntity(track));
            return All[^1];
        }

        private void SetField(SmoothedEntity smoothed, int field, Value value)
        {
            Entity entity = smoothed.Entity;
            if (entity.Values[field] == value) return;
            entity.Values[field] = value;
            if (smoothed.IsShown)
                _events.Enqueue(new ClientEvent(ClientEventType.Field, entity, entity.Kind.FieldNames[field], value));
        }

        private void Show(SmoothedEntity smoothed, bool isShown, long tick = 0)
        {
            if (smoothed.IsShown == isShown) return;
            smoothed.IsShown = isShown;
            Shown.Set(smoothed.Entity, isShown);
            _events.Enqueue(new ClientEvent(isShown ? ClientEventType.Enter : ClientEventType.Leave, smoothed.Entity));
            if (!isShown) return;
            smoothed.Snaps = true;
            smoothed.DrawFromTrack(_still, tick);
        }

        private void Dismiss(SmoothedEntity smoothed)
        {
            Show(smoothed, false);
            smoothed.Entity.IsOwned = false;
            Owned.Set(smoothed.Entity, false);
            _byId.Remove(smoothed.Entity.Id);
        }
    }
}
