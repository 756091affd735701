using System;
using System.Text;
using System.Text.RegularExpressions;

namespace Wayfare
{
    /// <summary>Holds a connection to a world, and opens another some time after it is dropped.</summary>
    internal sealed class Link
    {
        private const double FirstRetryMs = 250, LongestRetryMs = 10_000;

        /// <summary>A zone speaks every second, so a connection is dead after this long in silence.</summary>
        private const double SilenceMs = 15_000;

        /// <summary>
        /// The most that one update adds to a silence, which forgives the time for which a game was suspended.
        /// </summary>
        private const double LongestStepMs = 1000;

        private readonly Uri _address;
        private readonly ITransport _transport;
        private readonly Func<double> _clock;
        private readonly CommandSender _sender;
        private readonly Random _random = new(Guid.NewGuid().GetHashCode());
        private double _retryAtMs = double.NegativeInfinity, _silentMs, _lastMs;
        private IConnection? _connection;
        private int _failures;

        public Link(string url, ClientOptions options, CommandSender sender)
        {
            _address = SocketAddress(url);
            (_transport, _clock, _sender, Token) = (options.Transport, options.Clock, sender, options.Token);
        }

        public string? Token { get; set; }

        /// <summary>Null between connections.</summary>
        public Inbox? Inbox { get; private set; }

        public static Uri SocketAddress(string url)
        {
            if (!Uri.TryCreate(url, UriKind.Absolute, out Uri? given)
                || given.Scheme is not ("http" or "https" or "ws" or "wss"))
                throw new ArgumentException(
                    $"\"{url}\" is not an address such as \"http://localhost:4650\".", nameof(url));
            string scheme = given.Scheme is "https" or "wss" ? "wss" : "ws";
            string path = Regex.Replace(given.AbsolutePath, @"/(index\.html)?$", "");
            return new Uri($"{scheme}://{given.Authority}{path}/play{given.Query}");
        }

        public void OpenIfDue(double nowMs)
        {
            if (Inbox is not null || nowMs < _retryAtMs) return;
            (_silentMs, _lastMs) = (0, nowMs);
            string[] subprotocols = Token is null
                ? new[] { "wayfare" }
                : new[] { "wayfare", $"token.{Base64Url(Token)}" };
            Inbox = new Inbox(_clock);
            try
            {
                _connection = _transport.Open(_address, subprotocols, Inbox);
            }
            catch (Exception error)
            {
                // A reconnection happens inside the game's loop, so this is one more attempt that failed.
                Inbox.OnClosed(error);
            }
        }

        /// <summary>The server speaks first, so commands are dropped until it has, and none pile up.</summary>
        public void OnMessage() => (_silentMs, _sender.Connection) = (0, _connection);

        public void OnWelcome() => _failures = 0;

        /// <summary>
        /// Counts the time since the last call, and says whether the server has been silent for too long.
        /// </summary>
        public bool IsSilent(double nowMs)
        {
            _silentMs += Math.Min(nowMs - _lastMs, LongestStepMs);
            _lastMs = nowMs;
            return _silentMs >= SilenceMs;
        }

        public void Drop(double nowMs)
        {
            Inbox?.OnClosed(null);
            _connection?.Dispose();
            (_connection, _sender.Connection, Inbox) = (null, null, null);
            // The random part keeps a server's clients from all coming back at once.
            double share = 0.5 + _random.NextDouble() / 2;
            _retryAtMs = nowMs + Math.Min(LongestRetryMs, FirstRetryMs * Math.Pow(2, _failures++)) * share;
        }

        public WayfareException Unreachable(Exception? cause)
        {
            string why = cause is null ? "" : $" ({cause.GetBaseException().Message})";
            return new("unreachable", $"No world answers at {_address}{why}.", cause);
        }

        public WayfareException TimedOut() =>
            new("timed-out", $"The world at {_address} gave this client no character in time.");

        private static string Base64Url(string text) =>
            Convert.ToBase64String(Encoding.UTF8.GetBytes(text)).TrimEnd('=').Replace('+', '-').Replace('/', '_');
    }
}
