import { driverContract } from "../contract.ts";
import { adapter } from "./adapter.ts";

driverContract("claude", adapter);
