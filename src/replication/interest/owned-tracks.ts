import type { Population } from "../../sim/entities/population.ts";
import { Track } from "../tracks/track.ts";
import type { TrackEncoder } from "../tracks/track-encoder.ts";

/** Tracks of entities that are outside their owner's view. Each lasts as long as every frame asks for it. */
export class OwnedTracks {
  private readonly population: Population;
  private readonly encoder: TrackEncoder;
  private readonly tracks = new Map<number, Track>();

  constructor(population: Population, encoder: TrackEncoder) {
    this.population = population;
    this.encoder = encoder;
  }

  trackAt(slot: number, tick: number): Track {
    let track = this.tracks.get(slot);
    if (!track) {
      track = this.encoder.create(Track, slot, "owned");
      this.tracks.set(slot, track);
    } else if (track.checkedAt !== tick) {
      this.population.settle(slot);
      this.encoder.predict(track);
      this.encoder.check(track);
    }
    return track;
  }

  forget(slot: number): void {
    this.tracks.delete(slot);
  }

  finish(tick: number): void {
    for (const [slot, track] of this.tracks) if (track.checkedAt !== tick) this.tracks.delete(slot);
  }
}
