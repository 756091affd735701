import type { Course } from "../../nav/roads/course-planner.ts";
import type { OrderRecord } from "../orders/order-handler.ts";
import { asJourney, newJourney } from "./journey-record.ts";

function isSame(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** Makes decoded journeys as small as those that were never saved. */
export class SavedJourneys {
  /** By length and first step, which two that differ seldom have in common. */
  private readonly courses = new Map<string, Course>();

  /** Leaves alone any order but a journey with a course, and one that it has had already. */
  revive(holder: { order?: OrderRecord }): void {
    const saved = asJourney(holder.order);
    if (!saved?.passage || saved.passage.course.edges instanceof Int32Array) return;
    const { course, x, y, piece, vertex, since, pace } = saved.passage;
    // Objects that are built member by member, as decoded ones are, take more room than literals.
    holder.order = Object.assign(newJourney([]), saved, {
      passage: { course: this.share(course), x, y, piece, vertex, since, pace },
    });
  }

  /** Travellers between the same places share a course, but each is saved with a copy. */
  private share({ head, edges, tail, length }: Course): Course {
    const key = `${length} ${edges[0]}`;
    const known = this.courses.get(key);
    if (known && isSame(known.edges, edges) && isSame(known.head, head) && isSame(known.tail, tail)) return known;
    const course = { head, edges: Int32Array.from(edges), tail, length };
    this.courses.set(key, course);
    return course;
  }
}
