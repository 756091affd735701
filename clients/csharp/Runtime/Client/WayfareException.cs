using System;

namespace Wayfare
{
    /// <summary>A refusal by the server, or a fault in the connection or in what it carried.</summary>
    public sealed class WayfareException : Exception
    {
        /// <summary>Makes an error with one of Wayfare's codes.</summary>
        public WayfareException(string code, string message, Exception? innerException = null)
            : base(message, innerException)
        {
            Code = code;
        }

        /// <summary>What went wrong, such as "unreachable". The codes are those of Wayfare's manual.</summary>
        public string Code { get; }

        internal static WayfareException Malformed(string cause, Exception? inner = null) =>
            new("malformed-message", $"A message is malformed: {cause}. Pass each one on whole and in order.", inner);

        internal static WayfareException TooLarge(long bytes, int limit) =>
            new("message-too-large", $"A message has {bytes} bytes, and the limit is {limit}.");
    }
}
