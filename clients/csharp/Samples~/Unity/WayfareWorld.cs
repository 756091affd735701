using System.Collections.Generic;
using UnityEngine;
using Wayfare;

public class WayfareWorld : MonoBehaviour
{
    public string address = "http://127.0.0.1:4650";
    public Transform prefab;

    private readonly Dictionary<Entity, Transform> _bodies = new();
    private WayfareClient _client;

    private async void Start()
    {
        _client = await WayfareClient.ConnectAsync(address);
        if (this == null) _client.Dispose();
        _client.EntityEntered += entity => _bodies[entity] = Instantiate(prefab);
        _client.EntityLeft += entity => { if (_bodies.Remove(entity, out var body)) Destroy(body.gameObject); };
    }

    private void Update()
    {
        _client?.Steer(Input.GetAxis("Horizontal"), -Input.GetAxis("Vertical"));
        _client?.Update();
        foreach (var (entity, body) in _bodies)
        {
            var (x, y, z) = Axes.ToUnity(entity.Position);
            body.SetPositionAndRotation(new Vector3(x, y, z), Quaternion.Euler(0, Axes.YawToUnity(entity.Yaw), 0));
        }
    }

    private void OnDestroy() => _client?.Dispose();
}
