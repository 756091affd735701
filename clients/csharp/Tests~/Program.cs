using System;
using System.Globalization;
using System.Threading.Tasks;

namespace Wayfare.Tests
{
    /// <summary>
    /// Runs one group of tests, or the benchmark. `npm run test:csharp` starts the servers and calls it.
    /// </summary>
    internal static class Program
    {
        private static async Task<int> Main(string[] args)
        {
            CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
            switch (args)
            {
                case { Length: 2 } when args[0] == "vectors": VectorTests.Run(args[1]); break;
                case { Length: 2 } when args[0] == "behaviour": await BehaviourTests.RunAsync(args[1]); break;
                case { Length: 3 } when args[0] == "measure":
                    Benchmark.Run(args[1], int.Parse(args[2], CultureInfo.InvariantCulture));
                    break;
                case { Length: 3 } when args[0] == "play": await PlayTests.RunAsync(args[1], args[2]); break;
                default:
                    Console.Error.WriteLine(
                        "Usage: vectors FOLDER | behaviour FOLDER | measure FILE WARM-UPS | play SCENE ADDRESS");
                    return 2;
            }
            return Check.Failures == 0 ? 0 : 1;
        }
    }
}
