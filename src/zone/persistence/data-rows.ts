import { createDataEncoder, sameBytes } from "../../base/plain-data.ts";
import type { Data } from "../../base/tracked-data.ts";
import type { GameData } from "../core/game-data.ts";

/** One member of `zone.data`. Rows are numbered in the order in which their members were added. */
export interface DataRow {
  row: number;
  data: Data;
}

export function joinRows(rows: DataRow[]): Data {
  return Object.fromEntries(rows.toSorted((a, b) => a.row - b.row).flatMap(({ data }) => Object.entries(data)));
}

/** Stores each member of `zone.data` by itself, so that a counter does not cost the large table beside it. */
export class DataRows {
  /** Keys whose members may have changed. */
  readonly doubted = new Set<string>();
  private readonly data: GameData;
  private readonly written = new Map<string, { row: number; bytes: Uint8Array | undefined }>();
  /** By row. Undefined bytes mean that the row is gone. */
  private readonly due = new Map<number, Uint8Array | undefined>();
  private readonly encode = createDataEncoder();
  private nextRow = 0;

  /** Members that `stored` lacks go with the first drain. */
  constructor(data: GameData, stored: readonly DataRow[]) {
    this.data = data;
    for (const { row, data: member } of stored) {
      const [key] = Object.keys(member);
      this.written.set(key, { row, bytes: this.encode({ row, data: member }) });
      this.nextRow = Math.max(this.nextRow, row + 1);
      data.tracker.watch(key);
    }
    for (const key of Object.keys(data.ofZone)) if (!this.written.has(key)) this.doubted.add(key);
  }

  /** Before the write. A member that is added goes last, also one that was only just deleted. */
  noteWrite(key: string): void {
    if (!Object.hasOwn(this.data.ofZone, key)) {
      this.dropRow(key);
      this.doubted.delete(key);
    }
    this.doubted.add(key);
  }

  /** Compares each doubted member with what was last written. */
  review(): void {
    for (const key of this.doubted) {
      this.doubted.delete(key);
      this.data.tracker.watch(key);
      const data = this.data.storable(key);
      if (!data) {
        this.dropRow(key);
        continue;
      }
      const { row, bytes: before } = this.written.get(key) ?? { row: this.nextRow++, bytes: undefined };
      const bytes = this.encode({ row, data } satisfies DataRow);
      this.written.set(key, { row, bytes });
      if (!sameBytes(bytes, before)) this.due.set(row, bytes);
    }
  }

  drain(): [row: number, bytes: Uint8Array | undefined][] {
    const rows = [...this.due];
    this.due.clear();
    return rows;
  }

  private dropRow(key: string): void {
    const last = this.written.get(key);
    if (last) this.due.set(last.row, undefined);
    this.written.delete(key);
  }
}
