import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** Stands between a node and a loopback server. While it is cut, connections stay open and nothing passes. */
export async function cuttableProxy(serverUrl: string) {
  const url = new URL(serverUrl);
  const serverPort = Number(url.port);
  const sockets = new Set<Socket>();
  let isCut = false;
  const forward = (from: Socket, to: Socket) => {
    sockets.add(from);
    from.on("data", (bytes) => to.write(bytes)).on("error", () => {});
    from.on("close", () => {
      sockets.delete(from);
      if (!isCut) to.end();
    });
    if (isCut) from.pause();
  };
  const proxy = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: serverPort, host: "127.0.0.1", noDelay: true });
    forward(near, far);
    forward(far, near);
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  url.port = String((proxy.address() as AddressInfo).port);
  const dropAll = () => {
    for (const socket of sockets) socket.destroy();
  };
  return {
    url: url.href,
    cut() {
      isCut = true;
      for (const socket of sockets) socket.pause();
    },
    /** Connections from before are reset, and new ones work. */
    mend() {
      isCut = false;
      dropAll();
    },
    close() {
      dropAll();
      proxy.close();
    },
  };
}
