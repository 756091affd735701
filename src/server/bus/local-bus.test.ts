import { busContract } from "../../../test/support/contracts/bus-contract.ts";
import { openBus } from "./open-bus.ts";

busContract((onError) => openBus({ onError }));
