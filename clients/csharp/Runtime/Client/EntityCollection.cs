using System.Collections;
using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>
    /// Entities by id. It changes only inside <see cref="WayfareClient.Update"/>, and <c>foreach</c> allocates nothing.
    /// </summary>
    public sealed class EntityCollection : IReadOnlyCollection<Entity>
    {
        private readonly Dictionary<long, Entity> _byId = new();

        internal EntityCollection()
        {
        }

        /// <summary>How many there are.</summary>
        public int Count => _byId.Count;

        /// <summary>The entity with an id, or null.</summary>
        public Entity? Find(long id) => _byId.TryGetValue(id, out Entity? entity) ? entity : null;

        /// <summary>Goes through them in no particular order.</summary>
        public Dictionary<long, Entity>.ValueCollection.Enumerator GetEnumerator() => _byId.Values.GetEnumerator();

        IEnumerator<Entity> IEnumerable<Entity>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        internal void Set(Entity entity, bool isMember)
        {
            if (isMember) _byId[entity.Id] = entity;
            else _byId.Remove(entity.Id);
        }

        internal void Clear() => _byId.Clear();
    }
}
