import type { Fields } from "../input/fields.ts";
import { type MapFiles, resolvePath } from "../input/map-files.ts";
import { Classes } from "./classes.ts";
import { parseTiled } from "./document.ts";
import { Tileset, TilesetList } from "./tileset.ts";

export interface Template {
  object: Fields;
  tilesets: TilesetList;
}

/** The classes, tilesets and templates that maps refer to, each read once. */
export class Library {
  readonly files: MapFiles;
  readonly classes: Classes;
  private readonly tilesets = new Map<string, Tileset>();
  private readonly templates = new Map<string, Template>();

  constructor(files: MapFiles, classes = new Classes()) {
    this.classes = classes;
    this.files = files;
  }

  /** `references` are embedded tilesets or point to files beside `from`. */
  async tilesetList(references: Fields[], from: string): Promise<TilesetList> {
    const entries = [];
    for (const reference of references) {
      const source = reference.text("source", "");
      const tileset = source
        ? await this.tileset(resolvePath(from, source), from)
        : new Tileset(reference, from, this.classes);
      entries.push({ firstGid: reference.size("firstgid", 1), tileset });
    }
    return new TilesetList(entries, from);
  }

  async template(reference: string, from: string): Promise<Template> {
    const path = resolvePath(from, reference);
    let template = this.templates.get(path);
    if (!template) {
      const document = parseTiled(await this.files.read("template", path, from), path);
      if (!document.has("object")) throw document.wrong("object", "the template's object");
      const tilesets = await this.tilesetList(document.has("tileset") ? [document.child("tileset")] : [], path);
      template = { object: document.child("object"), tilesets };
      this.templates.set(path, template);
    }
    return template;
  }

  private async tileset(path: string, from: string): Promise<Tileset> {
    const tileset =
      this.tilesets.get(path) ??
      new Tileset(parseTiled(await this.files.read("tileset", path, from), path), path, this.classes);
    this.tilesets.set(path, tileset);
    return tileset;
  }
}
