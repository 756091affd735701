// How the types of a game's fields and messages follow from its zone options, on the server and on the client.
import type { ValueOf, ValueType, ValueTypes } from "./value-type.ts";

/** A replicated field: its type alone, or with options. */
export type Field = ValueType | { readonly type: ValueType; readonly ownerOnly?: boolean; readonly initial?: unknown };

/** The game's own messages. */
export interface MessageTypes {
  /** The type of each message that a client may send, by name. */
  readonly toServer?: ValueTypes;
  /** The type of each message that a client may be sent, by name. */
  readonly toClient?: ValueTypes;
}

/** What a client needs to know of the options of `createZone`. */
export interface GameTypes {
  /** The kinds, whose `fields` type each entity's. */
  readonly kinds: Readonly<Record<string, object>>;
  /** Its `messages` type what is sent and heard. */
  readonly replication?: object;
}

type FieldValue<Spec> = Spec extends { type: infer Type } ? ValueOf<Type> : ValueOf<Spec>;
type FieldsOf<Kind> = Kind extends { fields: infer Fields } ? Fields : Record<string, ValueType>;

/** The values of a kind's fields, by name. */
export type FieldValues<Kind> = { -readonly [Name in keyof FieldsOf<Kind>]: FieldValue<FieldsOf<Kind>[Name]> };

/** As `FieldValues`, but only an owner's client has the owner's fields. */
export type SeenFieldValues<Kind> = {
  readonly [Name in keyof FieldsOf<Kind>]:
    | FieldValue<FieldsOf<Kind>[Name]>
    | (FieldsOf<Kind>[Name] extends { ownerOnly: true } ? undefined : never);
};

/** The values of the messages that go one way, by name. */
export type MessageValues<Messages, Way extends keyof MessageTypes> = Messages extends { [Key in Way]: infer Types }
  ? { [Name in keyof Types]: ValueOf<Types[Name]> }
  : Record<string, unknown>;

export type MessagesOf<Game> = Game extends { replication: { messages: infer Messages } } ? Messages : MessageTypes;
