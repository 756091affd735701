using System;
using System.Collections.Generic;
using System.Threading.Tasks;

namespace Wayfare.Tests
{
    /// <summary>A real WebSocket whose messages are held back each way.</summary>
    internal sealed class DelayedTransport : ITransport
    {
        private readonly int _delayMs;

        public DelayedTransport(int delayMs) => _delayMs = delayMs;

        public IConnection Open(Uri address, IReadOnlyList<string> subprotocols, IConnectionListener listener)
        {
            var relay = new Relay(listener, _delayMs);
            relay.Socket = new WebSocketTransport().Open(address, subprotocols, relay);
            return relay;
        }

        private sealed class Relay : IConnection, IConnectionListener
        {
            public IConnection Socket = null!;

            private readonly IConnectionListener _listener;
            private readonly int _delayMs;
            private Task _up = Task.CompletedTask, _down = Task.CompletedTask;

            public Relay(IConnectionListener listener, int delayMs) => (_listener, _delayMs) = (listener, delayMs);

            public void Send(ReadOnlySpan<byte> message)
            {
                byte[] copy = message.ToArray();
                _up = LaterAsync(_up, () => Socket.Send(copy));
            }

            public void OnMessage(ReadOnlySpan<byte> message)
            {
                byte[] copy = message.ToArray();
                _down = LaterAsync(_down, () => _listener.OnMessage(copy));
            }

            public void OnClosed(Exception? cause) => _down = LaterAsync(_down, () => _listener.OnClosed(cause));

            public void Dispose() => Socket.Dispose();

            private async Task LaterAsync(Task before, Action action)
            {
                await Task.WhenAll(before, Task.Delay(_delayMs));
                action();
            }
        }
    }
}
