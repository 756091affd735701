export { testWorld } from "./test-world.ts";
export type {
  JoinOptions,
  RestartOptions,
  TestClient,
  TestWorld,
  TestWorldOptions,
  WaitOptions,
} from "./test-world-types.ts";
