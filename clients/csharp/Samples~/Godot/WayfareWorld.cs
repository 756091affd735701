using System.Collections.Generic;
using Godot;
using Wayfare;

public partial class WayfareWorld : Node3D
{
    [Export] public string Address = "http://127.0.0.1:4650";
    [Export] public PackedScene Scene;

    private readonly Dictionary<Entity, Node3D> _bodies = new();
    private WayfareClient _client;

    public override async void _Ready()
    {
        _client = await WayfareClient.ConnectAsync(Address);
        if (!IsInstanceValid(this)) _client.Dispose();
        _client.EntityEntered += entity => AddChild(_bodies[entity] = Scene.Instantiate<Node3D>());
        _client.EntityLeft += entity => { if (_bodies.Remove(entity, out var body)) body.QueueFree(); };
    }

    public override void _Process(double delta)
    {
        _client?.Steer(Input.GetAxis("ui_left", "ui_right"), Input.GetAxis("ui_up", "ui_down"));
        _client?.Update();
        foreach (var (entity, body) in _bodies)
        {
            var (x, y, z) = Axes.ToGodot(entity.Position);
            (body.Position, body.Rotation) = (new Vector3(x, y, z), new Vector3(0, Axes.YawToGodot(entity.Yaw), 0));
        }
    }

    public override void _ExitTree() => _client?.Dispose();
}
