using System;
using System.Collections.Generic;
using System.Net.WebSockets;
using System.Threading;
using System.Threading.Tasks;

namespace Wayfare
{
    /// <summary>
    /// The default transport, on <see cref="ClientWebSocket"/>. It sends and receives on the thread pool.
    /// </summary>
    public sealed class WebSocketTransport : ITransport
    {
        private readonly Action<ClientWebSocketOptions>? _configure;

        /// <summary>Makes a transport.</summary>
        /// <param name="configure">
        /// Is given each socket's options before it connects, to set a proxy or a header.
        /// </param>
        public WebSocketTransport(Action<ClientWebSocketOptions>? configure = null) => _configure = configure;

        /// <inheritdoc/>
        public IConnection Open(Uri address, IReadOnlyList<string> subprotocols, IConnectionListener listener)
        {
            var socket = new ClientWebSocket();
            foreach (string subprotocol in subprotocols) socket.Options.AddSubProtocol(subprotocol);
            _configure?.Invoke(socket.Options);
            return new Connection(socket, address, listener);
        }

        private sealed class Connection : IConnection
        {
            /// <summary>How long the last messages and the closing handshake may take.</summary>
            private static readonly TimeSpan Farewell = TimeSpan.FromSeconds(2);

            private readonly ClientWebSocket _socket;
            private readonly IConnectionListener _listener;
            private readonly MessageQueue _outbox = new();

            // Neither holds a handle, and the game's thread may use them after the socket has gone.
            private readonly SemaphoreSlim _wakeUps = new(0);
            private readonly CancellationTokenSource _abort = new();
            private volatile bool _isClosing;

            public Connection(ClientWebSocket socket, Uri address, IConnectionListener listener)
            {
                (_socket, _listener) = (socket, listener);
                _ = Task.Run(() => RunAsync(address));
            }

            public void Send(ReadOnlySpan<byte> message)
            {
                if (_isClosing) return;
                _outbox.Add(message);
                _wakeUps.Release();
            }

            public void Dispose()
            {
                _isClosing = true;
                _wakeUps.Release();
                _abort.CancelAfter(Farewell);
            }

            private async Task RunAsync(Uri address)
            {
                Task sending = Task.CompletedTask;
                try
                {
                    await _socket.ConnectAsync(address, _abort.Token).ConfigureAwait(false);
                    sending = SendAllAsync();
                    await ReceiveAllAsync().ConfigureAwait(false);
                    _listener.OnClosed(null);
                }
                catch (Exception error)
                {
                    _listener.OnClosed(error);
                }
                Dispose();
                await sending.ConfigureAwait(false);
                _socket.Dispose();
            }

            private async Task ReceiveAllAsync()
            {
                var buffer = new byte[16_384];
                for (int size = 0; ;)
                {
                    if (size > Inbox.MostBytes) throw WayfareException.TooLarge(size, Inbox.MostBytes);
                    if (size == buffer.Length) Array.Resize(ref buffer, Math.Min(2 * size, Inbox.MostBytes + 1));
                    var part = await _socket.ReceiveAsync(buffer.AsMemory(size), _abort.Token).ConfigureAwait(false);
                    if (part.MessageType == WebSocketMessageType.Close) return;
                    size += part.Count;
                    if (!part.EndOfMessage) continue;
                    _listener.OnMessage(buffer.AsSpan(0, size));
                    size = 0;
                }
            }

            private async Task SendAllAsync()
            {
                CancellationToken abort = _abort.Token;
                try
                {
                    for (bool isLast = false; !isLast;)
                    {
                        await _wakeUps.WaitAsync().ConfigureAwait(false);
                        isLast = _isClosing;
                        while (_outbox.TryTake(out ArraySegment<byte> message, out _))
                            await _socket.SendAsync(
                                message, WebSocketMessageType.Binary, true, abort).ConfigureAwait(false);
                    }
                    await _socket.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, "", abort).ConfigureAwait(false);
                }
                catch (Exception)
                {
                    // The receiver reports the loss, after the server's last words, which may say why.
                    Dispose();
                }
            }
        }
    }
}
