using System;
using System.Diagnostics;

namespace Wayfare
{
    /// <summary>For <see cref="WayfareClient.ConnectAsync"/>.</summary>
    public sealed class ClientOptions
    {
        /// <summary>Signs an account in. Without one, the client joins as a guest.</summary>
        public string? Token { get; set; }

        /// <summary>What carries the messages. Default: a <see cref="WebSocketTransport"/>.</summary>
        public ITransport Transport { get; set; } = new WebSocketTransport();

        /// <summary>Metres. A larger correction is shown as a jump. Default 4, at most 32.</summary>
        public double SnapDistance { get; set; } = 4;

        /// <summary>The fastest that an entity is drawn turning, in radians a second. Default 14.</summary>
        public double TurnRate { get; set; } = 14;

        /// <summary>
        /// Real milliseconds from any origin, for tests to replace. The transport's thread reads it too.
        /// Default: <see cref="Stopwatch"/>.
        /// </summary>
        public Func<double> Clock { get; set; } = () => Stopwatch.GetTimestamp() * 1000.0 / Stopwatch.Frequency;
    }

    /// <summary>Whether a client has a connection.</summary>
    public enum ConnectionStatus
    {
        /// <summary>
        /// It has lost it, and will try again by itself. Entities stay where they were last heard of.
        /// </summary>
        Reconnecting,

        /// <summary>A zone has welcomed it.</summary>
        Connected,

        /// <summary>It has ended for good.</summary>
        Closed,
    }
}
