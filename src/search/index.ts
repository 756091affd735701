export { findPath, type Path, type PathOptions, type PathPoint, prepareSearch } from "./find-path.ts";
