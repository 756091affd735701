using System;

namespace Wayfare
{
    /// <summary>What a client is told about, in metres.</summary>
    internal readonly struct View
    {
        /// <summary>The anchor, which lags the centre.</summary>
        public readonly long X, Y;

        public readonly double Radius;

        /// <summary>The centre. Without one, that is the driven entity.</summary>
        public readonly (double X, double Y)? At;

        private const int Margin = 8, Tile = ClientTerrain.ChunkMetres;

        public View(BitReader input)
        {
            (X, Y, Radius) = (input.Integer(), input.Integer(), input.Number());
            At = input.Flag() ? (input.Number(), input.Number()) : null;
        }

        public long TileX => WholeNumbers.Floor(X, Tile);

        public long TileY => WholeNumbers.Floor(Y, Tile);

        public bool Covers(long tileX, long tileY)
        {
            double dx = Math.Max(0, Math.Max(tileX * Tile - X, X - (tileX + 1) * Tile));
            double dy = Math.Max(0, Math.Max(tileY * Tile - Y, Y - (tileY + 1) * Tile));
            return dx * dx + dy * dy <= (Radius + Margin) * (Radius + Margin);
        }
    }
}
