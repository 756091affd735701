import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import qrcode from "qrcode-generator";
import type { CompanionClient, Pairing } from "wayfare/companion";
import { Awaited } from "./controls.tsx";

/** Modules of white round the code, which scanners need. */
const QUIET_ZONE = 4;
const LOOPBACK = /^((.+\.)?localhost|\[::1\]|127(\.\d+){3})$/;

function QrCode({ text }: { text: string }): VNode {
  const code = qrcode(0, "M");
  code.addData(text);
  code.make();
  const modules = Array.from({ length: code.getModuleCount() }, (_, index) => index);
  const squares = modules.flatMap((y) => modules.filter((x) => code.isDark(y, x)).map((x) => `M${x} ${y}h1v1h-1z`));
  const side = modules.length + 2 * QUIET_ZONE;
  return (
    <svg
      class="qr"
      role="img"
      aria-label="A QR code that opens the companion"
      viewBox={`${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`}
    >
      <path d={squares.join("")} />
    </svg>
  );
}

/** The code rides after the #, which a browser never sends, so it is in no log. */
function addressFor({ code, origin }: Pairing): URL {
  const page = new URL(`companion#code=${code}`, location.href);
  return origin ? new URL(page.pathname + page.hash, origin) : page;
}

export function PairingPane({ api }: { api: CompanionClient }): VNode {
  const [pairing, setPairing] = useState<Pairing | Error>();
  const renew = (): unknown => api.startPairing().then(setPairing, setPairing);
  useEffect(() => {
    if (pairing instanceof Error) return undefined;
    const timer = setTimeout(renew, pairing ? 0.75 * pairing.expiresInMs : 0);
    return () => clearTimeout(timer);
  }, [pairing]);

  if (!pairing || pairing instanceof Error)
    return (
      <Awaited what="The code" loaded={{ error: pairing, retry: () => setPairing(undefined) }}>
        Making a code…
      </Awaited>
    );
  const { href, hostname } = addressFor(pairing);
  return (
    <div class="stack pairing">
      <QrCode text={href} />
      <p class="hint">Scan it to send your creatures from a phone, even with the game closed. It works once.</p>
      {LOOPBACK.test(hostname) && (
        <p class="hint">
          Only this machine can reach the server. For a phone, start it with <code>--host 0.0.0.0</code>.
        </p>
      )}
      <div class="bar even">
        <a href={href} target="_blank" rel="noreferrer" onClick={renew}>
          Open it here
        </a>
        <button type="button" onClick={renew}>
          New code
        </button>
      </div>
    </div>
  );
}
