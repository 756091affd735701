using System;
using System.Linq;

namespace Wayfare
{
    /// <summary>All that a client must know of a zone to read its frames.</summary>
    internal sealed class Welcome
    {
        public readonly double TickRate;
        public readonly long FrameTicks;

        /// <summary>Gravity, in height units a tick squared.</summary>
        public readonly long Pull;

        public readonly ClientTerrain Terrain;
        public readonly EntityKind[] Kinds;
        public readonly NamedTypes ToServer, ToClient;
        public readonly Value About;

        private const double Farthest = 1 << 29;

        private Welcome(Value json, ClientTerrain? earlier)
        {
            TickRate = Number(json["tickRate"], double.Epsilon, 10_000);
            FrameTicks = Whole(json["frameTicks"], 1);
            Pull = Whole(json["pull"].Or(0), 0);
            Value box = json["bounds"];
            long x = Whole(box["x"], -Farthest, Farthest), y = Whole(box["y"], -Farthest, Farthest);
            long width = Whole(box["width"], 1, Farthest - Math.Max(0, x));
            long height = Whole(box["height"], 1, Farthest - Math.Max(0, y));
            double cellSize = json["cellSize"].Or(1).AsNumber();
            Require(ClientTerrain.IsCellSize(cellSize));
            Terrain = new ClientTerrain(((int)x, (int)y, (int)width, (int)height), cellSize, earlier);
            Kinds = json["kinds"].AsList().Select(kind => new EntityKind(kind, this)).ToArray();
            ToServer = new NamedTypes(json["toServer"]);
            ToClient = new NamedTypes(json["toClient"]);
            About = json["about"];
        }

        /// <summary>The terrain of the zone before holds chunks that this one may name instead of sending.</summary>
        public static Welcome Read(BitReader input, ClientTerrain? earlier)
        {
            string text = input.Text();
            try
            {
                return new Welcome(JsonReader.Parse(text), earlier);
            }
            catch (Exception error) when (error is FormatException or InvalidCastException)
            {
                throw WayfareException.Malformed("its description of the zone is not valid");
            }
        }

        public static void Require(bool holds)
        {
            if (!holds) throw new FormatException();
        }

        public static double Number(Value value, double least, double most = double.MaxValue)
        {
            Require(value.AsNumber() >= least && value.AsNumber() <= most);
            return value.AsNumber();
        }

        private static long Whole(Value value, double least, double most = double.MaxValue)
        {
            Number(value, least, most);
            return value.AsInteger();
        }
    }
}
