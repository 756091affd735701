using System;

namespace Wayfare
{
    /// <summary>
    /// Converts between Wayfare's axes (x east, y south, z up, yaw from east towards south) and an engine's, so that
    /// a map is not mirrored. The places work for directions too.
    /// </summary>
    public static class Axes
    {
        /// <summary>Unity's x east, y up and z north.</summary>
        public static (float X, float Y, float Z) ToUnity(Point point) =>
            ((float)point.X, (float)(point.Z ?? 0), (float)-point.Y);

        /// <summary>The reverse of <see cref="ToUnity"/>.</summary>
        public static Point FromUnity(float x, float y, float z) => new(x, -z, y);

        /// <summary>Degrees about Unity's y axis, for a model that faces +z.</summary>
        public static float YawToUnity(double yaw) => (float)(yaw * 180 / Math.PI + 90);

        /// <summary>Unity's x east and y north, for a flat game.</summary>
        public static (float X, float Y) ToUnity2D(Point point) => ((float)point.X, (float)-point.Y);

        /// <summary>The reverse of <see cref="ToUnity2D"/>.</summary>
        public static Point FromUnity2D(float x, float y) => new(x, -y);

        /// <summary>Degrees about Unity's z axis, for a sprite that faces +x.</summary>
        public static float YawToUnity2D(double yaw) => (float)(-yaw * 180 / Math.PI);

        /// <summary>Godot's x east, y up and z south.</summary>
        public static (float X, float Y, float Z) ToGodot(Point point) =>
            ((float)point.X, (float)(point.Z ?? 0), (float)point.Y);

        /// <summary>The reverse of <see cref="ToGodot"/>.</summary>
        public static Point FromGodot(float x, float y, float z) => new(x, z, y);

        /// <summary>Radians about Godot's y axis, for a model that faces −z.</summary>
        public static float YawToGodot(double yaw) => (float)(-yaw - Math.PI / 2);

        /// <summary>Godot's pixels east and south, for a flat game. A yaw needs no change there.</summary>
        public static (float X, float Y) ToGodot2D(Point point, float pixelsPerMetre) =>
            ((float)(point.X * pixelsPerMetre), (float)(point.Y * pixelsPerMetre));

        /// <summary>The reverse of <see cref="ToGodot2D"/>.</summary>
        public static Point FromGodot2D(float x, float y, float pixelsPerMetre) =>
            new(x / (double)pixelsPerMetre, y / (double)pixelsPerMetre);
    }
}
