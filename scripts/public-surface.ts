// Walks what the entry points export, and finds what a user's editor could not explain or name.
import { relative } from "node:path";
import ts from "typescript";

export interface Gap {
  /** "comment": it has no doc comment. "export": a public signature names it, and no entry point exports it. */
  lacks: "comment" | "export";
  /** As in "Entity.travelTo". */
  name: string;
  node: ts.Node;
}

const isHidden = (node: ts.Declaration): boolean =>
  (ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier) !== 0 ||
  ts.isPrivateIdentifier(ts.getNameOfDeclaration(node) ?? node) ||
  ts.getJSDocTags(node).some((tag) => tag.tagName.text === "internal");

const isNamedType = (node: ts.Node): boolean =>
  ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node) || ts.isClassDeclaration(node);

const belongsToNamedType = ({ parent }: ts.Node): boolean =>
  isNamedType(parent) ||
  ((ts.isTypeLiteralNode(parent) || ts.isIntersectionTypeNode(parent)) && belongsToNamedType(parent));

const isSignature = (node: ts.Node): boolean =>
  ts.isClassElement(node) || ts.isTypeElement(node) || ts.isFunctionDeclaration(node);

/** A generic alias works a type out from the game's own, and an editor shows the result in its place. */
const isComputed = (node: ts.Node): boolean => ts.isTypeAliasDeclaration(node) && node.typeParameters !== undefined;

export function placeOf({ node }: Gap): string {
  const file = node.getSourceFile();
  return `${relative(".", file.fileName)}:${file.getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
}

export function findGaps(entryPoints: string[], options: ts.CompilerOptions): Gap[] {
  const program = ts.createProgram(entryPoints, options);
  const checker = program.getTypeChecker();
  const resolve = (symbol: ts.Symbol): ts.Symbol =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const exportsOf = (module: ts.Symbol): ts.Symbol[] =>
    checker
      .getExportsOfModule(module)
      .map(resolve)
      .flatMap((symbol) => (symbol.flags & ts.SymbolFlags.ValueModule ? exportsOf(symbol) : [symbol]));
  const exported = new Set(
    entryPoints.flatMap((path) =>
      exportsOf(checker.getSymbolAtLocation(program.getSourceFile(path) as ts.SourceFile) as ts.Symbol),
    ),
  );
  const reached = new Set(exported);
  const named = new Set(exported);
  const gaps: Gap[] = [];

  function requireComment(node: ts.Declaration, name: string): void {
    const symbol = checker.getSymbolAtLocation(ts.getNameOfDeclaration(node) ?? node);
    // This counts the comment of an overload, or of the member that it overrides, as an editor does.
    if (symbol?.getDocumentationComment(checker).length === 0) gaps.push({ lacks: "comment", name, node });
  }

  function reach(reference: ts.Node): void {
    const found = checker.getSymbolAtLocation(reference);
    const symbol = found && resolve(found);
    const node = symbol?.declarations?.find(isNamedType);
    if (!symbol || !node || node.getSourceFile().isDeclarationFile) return;
    reached.add(symbol);
    // What another type is merely built from needs no name of its own.
    if (named.has(symbol) || isComputed(node) || !ts.findAncestor(reference, isSignature)) return;
    named.add(symbol);
    gaps.push({ lacks: "export", name: symbol.name, node });
  }

  /** Visits the types in a declaration, and none of its code. */
  function visit(node: ts.Node, name: string): void {
    if (ts.isTypeReferenceNode(node)) reach(node.typeName);
    if (ts.isExpressionWithTypeArguments(node)) reach(node.expression);
    if (ts.isClassElement(node) || ts.isTypeElement(node)) {
      if (isHidden(node)) return;
      if (node.name) name = `${name}.${node.name.getText()}`;
      // A member of a type written in line, as in `by: { x: number }`, is explained by what it is part of.
      if (node.name && belongsToNamedType(node)) {
        requireComment(node, name);
      }
    }
    const { body, initializer } = node as { body?: ts.Node; initializer?: ts.Node };
    ts.forEachChild(node, (child) => {
      if (child !== body && child !== initializer) visit(child, name);
    });
  }

  for (const symbol of reached) {
    for (const declaration of symbol.declarations ?? []) {
      if (isHidden(declaration)) continue;
      if (exported.has(symbol) || !isComputed(declaration)) requireComment(declaration, symbol.name);
      visit(declaration, symbol.name);
    }
  }
  return gaps;
}
