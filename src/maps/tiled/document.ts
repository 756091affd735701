import { Fields, isRecord } from "../input/fields.ts";
import { decodeText, parseJson } from "../input/text.ts";
import type { Properties } from "../load-options.ts";
import { Classes } from "./classes.ts";
import { parseTiledXml } from "./xml.ts";

/** A map, tileset or template in either of Tiled's formats. */
export function parseTiled(bytes: Uint8Array, file: string): Fields {
  const text = decodeText(bytes);
  return new Fields(/^\s*</.test(text) ? parseTiledXml(text, file) : parseJson(text, file), file);
}

/** Before Tiled 1.2, JSON kept properties as an object rather than a list. */
export function readProperties(owner: Fields, classes = new Classes()): Properties {
  if (isRecord(owner.record.properties)) return owner.record.properties;
  const entries = owner
    .list("properties")
    .map((property) => [
      property.text("name"),
      classes.plain(property.record.value, property.text("propertytype", "")),
    ]);
  return Object.fromEntries(entries);
}

/** Tiled 1.9 alone called it "class". */
export function readClass(owner: Fields): string {
  return owner.text("type", "") || owner.text("class", "");
}

/** Of a map or a layer, whose "type" is not its class. */
export function readWithDefaults(owner: Fields, classes: Classes): Properties {
  return classes.fill(owner.text("class", ""), readProperties(owner, classes));
}
