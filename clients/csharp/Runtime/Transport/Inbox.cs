using System;
using System.Threading;
using System.Threading.Tasks;

namespace Wayfare
{
    /// <summary>
    /// What one connection has brought and the game's thread has yet to take, with the time of each arrival.
    /// </summary>
    internal sealed class Inbox : IConnectionListener
    {
        /// <summary>The most bytes of one message, and of all that wait while the game does not update.</summary>
        public const int MostBytes = 64 * 1024 * 1024;

        public readonly MessageQueue Messages = new();

        private readonly Func<double> _clock;
        private TaskCompletionSource<bool>? _news;
        private volatile bool _isClosed;

        public Inbox(Func<double> clock) => _clock = clock;

        /// <summary>Once it is set, no more messages come.</summary>
        public bool IsClosed => _isClosed;

        public Exception? Cause { get; private set; }

        public void OnMessage(ReadOnlySpan<byte> message)
        {
            if (_isClosed) return;
            if (message.Length > MostBytes) OnClosed(WayfareException.TooLarge(message.Length, MostBytes));
            else if (Messages.Size > MostBytes)
                OnClosed(new TimeoutException("Update has not been called for too long"));
            else Messages.Add(message, _clock());
            Wake();
        }

        public void OnClosed(Exception? cause)
        {
            if (_isClosed) return;
            Cause = cause;
            _isClosed = true;
            Wake();
        }

        public void Wake() => Volatile.Read(ref _news)?.TrySetResult(true);

        /// <summary>Completes at the next message, close or <see cref="Wake"/> after this call.</summary>
        public Task News()
        {
            var news = new TaskCompletionSource<bool>(TaskCreationOptions.RunContinuationsAsynchronously);
            Interlocked.Exchange(ref _news, news);
            return news.Task;
        }
    }
}
