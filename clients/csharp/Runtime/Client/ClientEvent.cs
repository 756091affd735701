namespace Wayfare
{
    internal enum ClientEventType
    {
        Enter,
        Leave,
        Field,
        Chunk,
        Welcome,
        JourneyEnd,
        Message,

        /// <summary>The same message, for the handlers of <see cref="WayfareClient.On"/>.</summary>
        TypedMessage,
        Notebook,
        Token,
        Status,
        Order,
        Close,
    }

    /// <summary>
    /// Something to tell the game. It waits for the end of its message, so that no handler sees a frame half read.
    /// </summary>
    internal readonly struct ClientEvent
    {
        public readonly ClientEventType Type;

        /// <summary>The entity, order or error, or else all the event's arguments.</summary>
        public readonly object? Subject;

        public readonly string Name;
        public readonly Value Value;

        public ClientEvent(ClientEventType type, object? subject = null, string name = "", Value value = default) =>
            (Type, Subject, Name, Value) = (type, subject, name, value);
    }
}
