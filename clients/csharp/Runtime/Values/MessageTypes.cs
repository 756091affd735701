using System;

namespace Wayfare
{
    /// <summary>One of a game's <c>messages.toServer</c>, as <c>wayfare codegen</c> declares it.</summary>
    public sealed class OutgoingMessage<T>
    {
        /// <summary>Declares a message by its name, and how to turn its C# type into a value.</summary>
        public OutgoingMessage(string name, Func<T, Value> write) => (Name, Write) = (name, write);

        /// <summary>Its name in the game.</summary>
        public string Name { get; }

        internal Func<T, Value> Write { get; }
    }

    /// <summary>One of a game's <c>messages.toClient</c>, as <c>wayfare codegen</c> declares it.</summary>
    public sealed class IncomingMessage<T>
    {
        /// <summary>Declares a message by its name, and how to turn a value into its C# type.</summary>
        public IncomingMessage(string name, Func<Value, T> read) => (Name, Read) = (name, read);

        /// <summary>Its name in the game.</summary>
        public string Name { get; }

        internal Func<Value, T> Read { get; }
    }

    /// <summary>
    /// What an entity is doing and since when, so that every client shows the same moment of its animation.
    /// </summary>
    public readonly struct EntityAction
    {
        /// <summary>Makes an action that began at a tick.</summary>
        public EntityAction(string name, long startTick) => (Name, StartTick) = (name, startTick);

        /// <summary>The game's word for it, such as "attack".</summary>
        public string Name { get; }

        /// <summary>It began <c>(client.Tick - StartTick) / client.TickRate</c> seconds ago.</summary>
        public long StartTick { get; }

        /// <summary>Reads a value of the type "action". Null while there is none.</summary>
        public static EntityAction? FromValue(Value value) =>
            value.IsNone ? null : new EntityAction(value["name"].AsText(), value["startTick"].AsInteger());

        /// <summary>Makes a value of the type "action".</summary>
        public static Value ToValue(EntityAction? action) =>
            action is { } some ? Value.Record(("name", some.Name), ("startTick", some.StartTick)) : Value.None;
    }
}
