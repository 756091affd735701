// The unpacking library checks none of these and exports none, and a browser has none built in.
const ADLER_MODULUS = 65_521;
/** Bytes after which the sums are reduced, while they are still small integers. */
const ADLER_RUN = 2048;
const CRC_POLYNOMIAL = 0xedb88320;

const CRC_OF_BYTE = /* @__PURE__ */ Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? CRC_POLYNOMIAL : 0);
  return crc;
});

/** As zlib data ends with. */
export function adler32(bytes: Uint8Array): number {
  let [low, high] = [1, 0];
  for (let i = 0; i < bytes.length; low %= ADLER_MODULUS, high %= ADLER_MODULUS) {
    for (const end = Math.min(i + ADLER_RUN, bytes.length); i < end; i++) {
      low += bytes[i];
      high += low;
    }
  }
  return high * 2 ** 16 + low;
}

/** As gzip data and each chunk of a PNG end with. */
export function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (let i = 0; i < bytes.length; i++) crc = (crc >>> 8) ^ CRC_OF_BYTE[(crc ^ bytes[i]) & 0xff];
  return ~crc >>> 0;
}
