using System;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;

namespace Wayfare.Tests
{
    /// <summary>As much of a test framework as is needed, so that the tests need no package.</summary>
    internal static class Check
    {
        public static int Failures { get; private set; }

        public static void Case(string name, Action test) => CaseAsync(name, () =>
        {
            test();
            return Task.CompletedTask;
        }).Wait();

        public static async Task CaseAsync(string name, Func<Task> test)
        {
            try
            {
                await test();
                Console.WriteLine($"ok {name}");
            }
            catch (Exception error)
            {
                Failures++;
                Console.Error.WriteLine($"FAILED {name}: {error}");
            }
        }

        public static void That(bool holds, string what = "", [CallerLineNumber] int line = 0)
        {
            if (!holds) throw new InvalidOperationException($"Line {line}: {what}");
        }

        public static void Equal<T>(T expected, T actual, [CallerLineNumber] int line = 0) =>
            That(Equals(expected, actual), $"expected {expected}, got {actual}", line);

        public static T Throws<T>(Action action, [CallerLineNumber] int line = 0)
            where T : Exception
        {
            try
            {
                action();
            }
            catch (T error)
            {
                return error;
            }
            throw new InvalidOperationException($"Line {line}: no {typeof(T).Name} was thrown");
        }
    }
}
