// Walks round where a new player starts, and says what it sees. Serve Wildlands with `npm start`, and then:
//   dotnet run --project "clients/csharp/Samples~/Console" -- [ADDRESS] [METRES]
using System.Globalization;
using Wayfare;

string address = args.Length > 0 ? args[0] : "http://127.0.0.1:4650";
double metres = args.Length > 1 ? double.Parse(args[1], CultureInfo.InvariantCulture) : 20;
try
{
    using WayfareClient client = await WayfareClient.ConnectAsync(address);
    client.StatusChanged += status => Console.WriteLine($"{status}.");

    // This is the game's loop. The walk goes on inside Update, each time that an order ends.
    Task walk = WalkRoundAsync(client, metres);
    while (!walk.IsCompleted)
    {
        client.Update();
        await Task.Delay(16);
    }
    await walk;
    return 0;
}
catch (WayfareException error)
{
    Console.Error.WriteLine($"{error.Code}: {error.Message}");
    return 1;
}

static async Task WalkRoundAsync(WayfareClient client, double metres)
{
    Point home = client.Me!.Position;
    Console.WriteLine($"You are {client.Me}.");
    foreach (var (east, south) in new[] { (1, 0), (0, 1), (-1, 0), (0, -1), (0, 0) })
    {
        var goal = new Point(home.X + east * metres, home.Y + south * metres);
        OrderEnd end = await client.TravelToAsync(goal, nearest: true);
        var sights = client.Entities.GroupBy(entity => entity.Kind.Name).Select(kind => $"{kind.Count()} {kind.Key}");
        Console.WriteLine(
            $"{end.Reason} at {end.At}, with health {client.Me?["health"]}. In view: {string.Join(", ", sights)}.");
    }
}
