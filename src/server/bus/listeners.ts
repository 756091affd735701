interface Subscription {
  /** Undefined once it has ended. */
  listener: ((message: unknown) => void) | undefined;
}

/** Who listens to which subject. */
export class Listeners {
  private readonly bySubject = new Map<string, Set<Subscription>>();
  private readonly onError: (error: unknown) => void;

  constructor(onError: (error: unknown) => void) {
    this.onError = onError;
  }

  has(subject: string): boolean {
    return this.bySubject.has(subject);
  }

  /** Returns the function that ends the subscription. */
  add(subject: string, listener: (message: unknown) => void): () => void {
    const subscription: Subscription = { listener };
    const subscriptions = this.bySubject.get(subject) ?? new Set();
    this.bySubject.set(subject, subscriptions.add(subscription));
    return () => {
      subscription.listener = undefined;
      if (subscriptions.delete(subscription) && subscriptions.size === 0) this.bySubject.delete(subject);
    };
  }

  /** A function that gives the message to those who listen now, and still do when it is called. */
  deliveryOf(subject: string, message: unknown): () => void {
    const subscriptions = [...(this.bySubject.get(subject) ?? [])];
    return () => {
      for (const { listener } of subscriptions) {
        try {
          listener?.(message);
        } catch (error) {
          this.onError(error);
        }
      }
    };
  }
}
