using System;
using System.Collections.Generic;
using System.Linq;

namespace Wayfare
{
    /// <summary>The types of fields, messages or members, in their order on the wire.</summary>
    internal sealed class NamedTypes
    {
        public readonly string[] Names;
        public readonly WireType[] Types;

        public NamedTypes(Value json, int depth = 0)
        {
            Names = json.AsRecord().Select(member => member.Name).ToArray();
            Types = json.AsRecord().Select(member => WireType.Parse(member.Value, depth)).ToArray();
        }
    }

    /// <summary>The type of a field or a message, as the welcome describes it.</summary>
    internal sealed class WireType
    {
        private const int Deepest = 16;

        private static readonly WireType Action =
            Parse(JsonReader.Parse("{\"optional\":{\"record\":{\"name\":\"text\",\"startTick\":\"integer\"}}}"), 0);

        private readonly Shape _shape;
        private readonly WireType? _inner;
        private readonly NamedTypes? _members;
        private readonly string[]? _choices;

        private WireType(Shape shape, WireType? inner = null, NamedTypes? members = null, string[]? choices = null) =>
            (_shape, _inner, _members, _choices) = (shape, inner, members, choices);

        private enum Shape { Boolean, Integer, Number, Text, Bytes, OneOf, List, Optional, Record }

        public static WireType Parse(Value json, int depth)
        {
            if (json.Kind == ValueKind.Text)
            {
                return json.AsText() switch
                {
                    "boolean" => new(Shape.Boolean),
                    "integer" => new(Shape.Integer),
                    "number" => new(Shape.Number),
                    "text" => new(Shape.Text),
                    "bytes" => new(Shape.Bytes),
                    "action" => Action,
                    _ => throw new FormatException(),
                };
            }
            Welcome.Require(depth <= Deepest);
            if (!json["listOf"].IsNone) return new(Shape.List, Parse(json["listOf"], depth + 1));
            if (!json["optional"].IsNone) return new(Shape.Optional, Parse(json["optional"], depth + 1));
            if (!json["record"].IsNone) return new(Shape.Record, members: new NamedTypes(json["record"], depth + 1));
            Welcome.Require(json["oneOf"].AsList().Count > 0);
            return new(Shape.OneOf, choices: json["oneOf"].AsList(choice => choice.AsText()).ToArray());
        }

        public Value Read(BitReader input) => _shape switch
        {
            Shape.Boolean => input.Flag(),
            Shape.Integer => input.Integer(),
            Shape.Number => input.Number(),
            Shape.Text => input.Text(),
            Shape.Bytes => input.Bytes(),
            Shape.OneOf => _choices![input.Below(_choices.Length)],
            Shape.Optional => input.Flag() ? _inner!.Read(input) : Value.None,
            Shape.List => Value.List(input.List(_inner!.Read).ToArray()),
            _ => ReadRecord(input, _members!),
        };

        /// <summary>
        /// Throws <see cref="ArgumentException"/> for a value of another type, with the path to the fault.
        /// </summary>
        public void Write(BitWriter output, Value value, string name)
        {
            if (TryWrite(output, value) is var (path, fault))
                throw new ArgumentException($"\"{name}{path}\" {fault}.", nameof(value));
        }

        private static Value ReadRecord(BitReader input, NamedTypes types)
        {
            var members = new (string, Value)[types.Names.Length];
            for (int i = 0; i < members.Length; i++) members[i] = (types.Names[i], types.Types[i].Read(input));
            return Value.Record(members);
        }

        /// <summary>Null once it is written. The path is built on the way out, so only a fault pays for it.</summary>
        private (string Path, string Fault)? TryWrite(BitWriter output, Value value)
        {
            if (!Admits(value))
            {
                string given = value.Kind == ValueKind.List ? $"a list of {value.AsList().Count}" : value.ToString();
                return ("", $"must be {Wanted()}, and is {given}");
            }
            switch (_shape)
            {
                case Shape.Boolean: output.Flag(value.AsBoolean()); break;
                case Shape.Integer: output.Integer(value.AsInteger()); break;
                case Shape.Number: output.Number(value.AsNumber()); break;
                case Shape.Text: output.Text(value.AsText()); break;
                case Shape.Bytes: output.Bytes(value.AsBytes()); break;
                case Shape.OneOf: output.Below(Array.IndexOf(_choices!, value.AsText()), _choices!.Length); break;
                case Shape.Optional: return output.Flag(!value.IsNone) ? _inner!.TryWrite(output, value) : null;
                case Shape.List:
                    IReadOnlyList<Value> items = value.AsList();
                    for (int i = 0; output.Flag(i < items.Count); i++)
                    {
                        if (_inner!.TryWrite(output, items[i]) is var (path, fault)) return ($"[{i}]{path}", fault);
                    }
                    break;
                default:
                    for (int i = 0; i < _members!.Names.Length; i++)
                    {
                        string name = _members.Names[i];
                        if (_members.Types[i].TryWrite(output, value[name]) is var (path, fault))
                            return ($".{name}{path}", fault);
                    }
                    break;
            }
            return null;
        }

        private string Wanted() => _shape switch
        {
            Shape.Boolean => "true or false",
            Shape.Integer => "a whole number of less than 2^53 in size",
            Shape.Number => "a finite number",
            Shape.Text => "text",
            Shape.Bytes => "bytes",
            Shape.OneOf => $"one of {string.Join(", ", _choices!)}",
            Shape.List => $"a list of at most {BitReader.LongestList} items",
            _ => "a record",
        };

        private bool Admits(Value value) => _shape switch
        {
            Shape.Boolean => value.Kind == ValueKind.Boolean,
            Shape.Integer => value.IsInteger,
            Shape.Number => value.Kind == ValueKind.Number && double.IsFinite(value.AsNumber()),
            Shape.Text => value.Kind == ValueKind.Text,
            Shape.Bytes => value.Kind == ValueKind.Bytes,
            Shape.OneOf => value.Kind == ValueKind.Text && Array.IndexOf(_choices!, value.AsText()) >= 0,
            Shape.List => value.Kind == ValueKind.List && value.AsList().Count <= BitReader.LongestList,
            Shape.Record => value.Kind == ValueKind.Record,
            _ => true,
        };
    }
}
