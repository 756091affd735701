using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Text.Json;

namespace Wayfare.Tests
{
    /// <summary>
    /// Plays a recorded session, and prints the milliseconds and the allocated bytes of each update as JSON.
    /// </summary>
    internal static class Benchmark
    {
        public static void Run(string file, int warmUps)
        {
            List<Value> steps = ScriptedServer.Read(file);
            for (int i = 0; i < warmUps; i++) Play(steps);
            Console.WriteLine(JsonSerializer.Serialize(Play(steps)));
        }

        private static object Play(List<Value> steps)
        {
            var (ms, bytes) = (new double[steps.Count], new long[steps.Count]);
            var server = new ScriptedServer { KeepsSent = false };
            int changes = 0;
            server.Client.FieldChanged += (_, _, _) => changes++;
            for (int i = 0; i < steps.Count; i++)
            {
                server.Prepare(steps[i]);
                long allocated = GC.GetAllocatedBytesForCurrentThread(), start = Stopwatch.GetTimestamp();
                server.Client.Update();
                ms[i] = Stopwatch.GetElapsedTime(start).TotalMilliseconds;
                bytes[i] = GC.GetAllocatedBytesForCurrentThread() - allocated;
            }
            Check.Equal(ConnectionStatus.Connected, server.Client.Status);
            int entities = server.Client.Entities.Count;
            return new { entities, changes, ms, bytes };
        }
    }
}
