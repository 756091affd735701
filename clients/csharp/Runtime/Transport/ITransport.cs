using System;
using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>
    /// Opens connections that carry binary messages whole and in order. Implement it where
    /// <see cref="WebSocketTransport"/> cannot run, as in a browser.
    /// </summary>
    public interface ITransport
    {
        /// <summary>
        /// Starts to connect, and returns at once. A failure goes to the listener, as does whatever it throws. It is
        /// called again for each reconnection.
        /// </summary>
        /// <param name="address">A ws or wss address.</param>
        /// <param name="subprotocols">All must be offered, since one carries the token.</param>
        /// <param name="listener">Takes all that arrives, on any thread.</param>
        IConnection Open(Uri address, IReadOnlyList<string> subprotocols, IConnectionListener listener);
    }

    /// <summary>One connection. Disposing of it closes it, after what was sent.</summary>
    public interface IConnection : IDisposable
    {
        /// <summary>
        /// Copies a message and sends it later. It must neither block nor throw, even once the connection is lost.
        /// </summary>
        void Send(ReadOnlySpan<byte> message);
    }

    /// <summary>The client's end of a connection.</summary>
    public interface IConnectionListener
    {
        /// <summary>Takes one whole message, and copies it.</summary>
        void OnMessage(ReadOnlySpan<byte> message);

        /// <summary>Says that the connection could not be made or has ended, with the cause if one is known.</summary>
        void OnClosed(Exception? cause);
    }
}
