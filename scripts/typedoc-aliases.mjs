// Has the API reference spell out a type that the source derives, such as `(typeof END_REASONS)[number]`.
import { Converter, ReflectionKind } from "typedoc";

export function load(app) {
  app.converter.on(Converter.EVENT_CREATE_DECLARATION, (context, reflection) => {
    if (!reflection.kindOf(ReflectionKind.TypeAlias)) return;
    const [{ type, typeParameters }] = context.getSymbolFromReflection(reflection).declarations;
    if (!typeParameters && type?.getText().includes("typeof")) reflection.comment?.modifierTags.add("@useDeclaredType");
  });
}
