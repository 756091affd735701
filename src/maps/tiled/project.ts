// Finds the Tiled project that a map belongs to, for the sake of its classes.
import { WayfareError } from "../../base/errors.ts";
import { Fields } from "../input/fields.ts";
import { type MapFiles, resolvePath } from "../input/map-files.ts";
import { decodeText, parseJson } from "../input/text.ts";
import type { LoadOptions } from "../load-options.ts";
import { listLines, MapOptionError } from "../map-error.ts";
import { Classes } from "./classes.ts";

const FOLDERS_ABOVE = 8;
const PROJECT_FILE = /^[^.].*\.tiled-project$/i;

export interface Project {
  path: string;
  classes: Classes;
}

/** A project, or the bare list that Tiled exports of its custom types. */
async function readProject(reference: string, map: string, files: MapFiles): Promise<Project> {
  const path = resolvePath(map, reference);
  const json = parseJson(decodeText(await files.read("project", path)), path);
  const project = new Fields(Array.isArray(json) ? { propertyTypes: json } : json, path);
  return { path, classes: new Classes(project.list("propertyTypes")) };
}

function offerToSkip(error: unknown): never {
  if (!(error instanceof WayfareError)) throw error;
  const mend = "To read the map without this project's classes, pass";
  throw new MapOptionError(error.code, (spell) => `${error.message} ${mend} ${spell({ project: false })}.`);
}

async function chooseProject(references: string[], map: string, files: MapFiles): Promise<Project | undefined> {
  const withClasses = new Map<string, Project>();
  for (const reference of references) {
    const project = await readProject(reference, map, files).catch(offerToSkip);
    if (!project.classes.isEmpty) withClasses.set(reference, project);
  }
  if (withClasses.size < 2) return [...withClasses.values()][0];
  throw new MapOptionError("ambiguous-project", (spell) => {
    const choices = [...withClasses.keys(), false as const].map((project) => spell({ project }));
    return `Several Tiled projects may hold the classes of ${map}. Pass one of these:${listLines(choices)}`;
  });
}

/** The one that is named, or else the one in the nearest folder that has any. */
export async function findProject(
  map: string,
  files: MapFiles,
  named: LoadOptions["project"],
): Promise<Project | undefined> {
  if (named !== undefined) return named === false ? undefined : readProject(named, map, files);
  for (let steps = 0; steps <= FOLDERS_ABOVE; steps++) {
    const way = "../".repeat(steps);
    const names = (await files.list(resolvePath(map, way))) ?? [];
    const references = names.filter((name) => PROJECT_FILE.test(name)).map((name) => way + name);
    if (references.length > 0) return chooseProject(references, map, files);
  }
  return undefined;
}
