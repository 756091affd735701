using System;
using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>Numbers, encodes and sends commands. The numbers run on from one zone to the next.</summary>
    internal sealed class CommandSender
    {
        public const int ProtocolVersion = 2;
        public const int MostWaypoints = 64;
        private const int MostBytes = 32_768;

        private readonly BitWriter _out = new();
        private long _seq;

        private enum Command { Hello, Holds, Resync, Ping, Steer, Click, Travel, Control, Message, Echo }

        /// <summary>Null while there is none, when commands are dropped.</summary>
        public IConnection? Connection { get; set; }

        public long NextSeq() => ++_seq;

        public void Hello(long tick) => Send(Command.Hello, ProtocolVersion, tick);

        public void Ping(long ping) => Send(Command.Ping, ping);

        public void Echo(long probe) => Send(Command.Echo, probe);

        public void Control(long seq, long id) => Send(Command.Control, seq, id);

        public void Holds(IEnumerable<TerrainTile> tiles)
        {
            Begin(Command.Holds);
            Write(tiles);
            Send();
        }

        public void Resync(long ask, IEnumerable<TerrainTile> tiles)
        {
            Begin(Command.Resync, ask);
            Write(tiles);
            Send();
        }

        public void Steer(long seq, long epoch, int input, int? deckYaw)
        {
            Begin(Command.Steer, seq, epoch);
            _out.Integer(input);
            if (_out.Flag(deckYaw.HasValue)) _out.Integer(deckYaw.GetValueOrDefault());
            Send();
        }

        public void Click(long seq, long epoch, IEnumerable<Point> waypoints, bool nearest, IEnumerable<Point> leg)
        {
            Begin(Command.Click, seq, epoch);
            Write(waypoints);
            _out.Flag(nearest);
            foreach (Point corner in leg)
            {
                _out.Flag(true);
                _out.Point(corner);
            }
            _out.Flag(false);
            Send();
        }

        public void Travel(long seq, long id, IEnumerable<Point> waypoints, TravelOptions options)
        {
            Begin(Command.Travel, seq, id);
            Write(waypoints);
            _out.Flag(options.Nearest);
            _out.Flag(options.Append);
            _out.OptionalText(options.Name);
            _out.OptionalText(options.Route);
            Send();
        }

        public void Message(long seq, ReadOnlySpan<byte> body, Seen seen)
        {
            Begin(Command.Message, seq);
            _out.Bytes(body);
            seen.Write(_out);
            Send();
        }

        private void Begin(Command command, long? first = null, long? second = null)
        {
            _out.Clear();
            _out.Bits((long)command, 4);
            if (first.HasValue) _out.Integer(first.Value);
            if (second.HasValue) _out.Integer(second.Value);
        }

        private void Send(Command command, long first, long? second = null)
        {
            Begin(command, first, second);
            Send();
        }

        private void Send()
        {
            if (_out.Written.Length > MostBytes) throw WayfareException.TooLarge(_out.Written.Length, MostBytes);
            Connection?.Send(_out.Written);
        }

        private void Write(IEnumerable<TerrainTile> tiles)
        {
            foreach (TerrainTile tile in tiles)
            {
                _out.Flag(true);
                _out.Integer(tile.X);
                _out.Integer(tile.Y);
                _out.Integer(tile.Hash);
            }
            _out.Flag(false);
        }

        private void Write(IEnumerable<Point> waypoints)
        {
            foreach (Point waypoint in waypoints)
            {
                _out.Flag(true);
                _out.Point(waypoint);
                _out.OptionalText(waypoint.Map);
            }
            _out.Flag(false);
        }
    }
}
