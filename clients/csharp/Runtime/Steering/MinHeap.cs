using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>A binary heap, lowest priority first. .NET Standard has no priority queue.</summary>
    internal sealed class MinHeap<T>
    {
        private readonly List<(T Item, double Priority)> _entries = new();

        public int Count => _entries.Count;

        public void Push(T item, double priority)
        {
            int at = Count;
            _entries.Add(default);
            for (; at > 0 && _entries[(at - 1) / 2].Priority > priority; at = (at - 1) / 2)
                _entries[at] = _entries[(at - 1) / 2];
            _entries[at] = (item, priority);
        }

        public T Pop()
        {
            T top = _entries[0].Item;
            int size = Count - 1, at = 0;
            for (int child = 1; child < size; at = child, child = 2 * at + 1)
            {
                if (child + 1 < size && _entries[child + 1].Priority < _entries[child].Priority) child++;
                if (_entries[child].Priority >= _entries[size].Priority) break;
                _entries[at] = _entries[child];
            }
            _entries[at] = _entries[size];
            _entries.RemoveAt(size);
            return top;
        }
    }
}
