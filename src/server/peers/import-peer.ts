import { WayfareError } from "../../base/errors.ts";

/** Loads an optional peer dependency. `toInstall` is what npm is asked for, such as "pg@8". */
export async function importPeer<Module>(
  purpose: string,
  toInstall: string,
  load: () => Promise<Module>,
): Promise<Module> {
  try {
    return await load();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== "ERR_MODULE_NOT_FOUND" && code !== "MODULE_NOT_FOUND") throw error;
    const message = `${purpose} needs a package that is not installed. Run: npm install ${toInstall}`;
    throw new WayfareError("missing-package", message, { cause: error });
  }
}
