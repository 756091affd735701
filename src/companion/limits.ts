// Apart from the schemas, so that a page can read them without loading zod.

export const API_PATH = "/api/v1";
export const MAX_KEY_LENGTH = 128;
/** Of a route, a mark or a journey. */
export const MAX_NAME_LENGTH = 256;
export const MAX_PAGE = 1000;
/** Pixels a side. */
export const TILE_SIZE = 256;
/** A pixel of a tile of level n is 2ⁿ metres wide. */
export const MAX_TILE_LEVEL = 16;
/** The longest silence on a healthy event stream. */
export const HEARTBEAT_MS = 10_000;
/** The most files of a map's drawing that one request asks for. */
export const MAX_DRAWING_FILES = 64;
