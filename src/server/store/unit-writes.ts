/** Every write that a unit can come to make, by itself or for its game, other than `commit`. */
export const UNIT_WRITES = [
  "takeIds",
  "lockOut",
  "keepSurvey",
  "beginSession",
  "putBan",
  "deleteBan",
  "revokeTokens",
  "eraseAccount",
  "rescueEntity",
  "sendCall",
  "noteAction",
  "noteFailure",
] as const;

export type UnitWrite = (typeof UNIT_WRITES)[number];
