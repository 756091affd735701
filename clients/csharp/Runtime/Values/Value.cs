using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Wayfare
{
    /// <summary>What a <see cref="Value"/> holds.</summary>
    public enum ValueKind
    {
        /// <summary>Nothing: an optional that is absent, no action, or JSON's null.</summary>
        None,

        /// <summary>True or false.</summary>
        Boolean,

        /// <summary>A number or an integer.</summary>
        Number,

        /// <summary>Text, or one choice of a <c>oneOf</c>.</summary>
        Text,

        /// <summary>Bytes.</summary>
        Bytes,

        /// <summary>Values in order.</summary>
        List,

        /// <summary>Values by name. An action is a record of <c>name</c> and <c>startTick</c>.</summary>
        Record,
    }

    /// <summary>
    /// The value of a field or a message, or a piece of JSON. Reading it as what it is not throws
    /// <see cref="InvalidCastException"/>. <c>wayfare codegen</c> writes typed classes on top of it.
    /// </summary>
    public readonly struct Value : IEquatable<Value>
    {
        private readonly double _number;
        private readonly object? _content;

        private Value(ValueKind kind, double number, object? content)
        {
            Kind = content is null && kind >= ValueKind.Text ? ValueKind.None : kind;
            _number = number;
            _content = content;
        }

        /// <summary>The value that holds nothing.</summary>
        public static Value None => default;

        /// <summary>What it holds.</summary>
        public ValueKind Kind { get; }

        /// <summary>Whether it holds nothing.</summary>
        public bool IsNone => Kind == ValueKind.None;

        /// <summary>A record's member, or <see cref="None"/> if it has none of that name.</summary>
        public Value this[string name]
        {
            get
            {
                var members = ((string Name, Value Value)[])Content(ValueKind.Record)!;
                for (int i = members.Length - 1; i >= 0; i--)
                {
                    if (members[i].Name == name) return members[i].Value;
                }
                return None;
            }
        }

        /// <summary>Wraps a boolean.</summary>
        public static implicit operator Value(bool value) => new(ValueKind.Boolean, value ? 1 : 0, null);

        /// <summary>Wraps a number or an integer.</summary>
        public static implicit operator Value(double value) => new(ValueKind.Number, value, null);

        /// <summary>Wraps text. Null gives <see cref="None"/>.</summary>
        public static implicit operator Value(string? value) => new(ValueKind.Text, 0, value);

        /// <summary>Wraps bytes, without copying them. Null gives <see cref="None"/>.</summary>
        public static implicit operator Value(byte[]? value) => new(ValueKind.Bytes, 0, value);

        /// <summary>Whether both hold the same, however deep.</summary>
        public static bool operator ==(Value left, Value right) => left.Equals(right);

        /// <summary>Whether they differ anywhere.</summary>
        public static bool operator !=(Value left, Value right) => !left.Equals(right);

        /// <summary>Makes a list.</summary>
        public static Value List(params Value[] items) => new(ValueKind.List, 0, items);

        /// <summary>Makes a list by converting each item. Null gives <see cref="None"/>.</summary>
        public static Value List<T>(IEnumerable<T>? items, Func<T, Value> convert) =>
            items is null ? None : List(items.Select(convert).ToArray());

        /// <summary>Makes a record, as in <c>Value.Record(("x", 1), ("y", 2))</c>.</summary>
        public static Value Record(params (string Name, Value Value)[] members) => new(ValueKind.Record, 0, members);

        /// <summary>The boolean that it holds.</summary>
        public bool AsBoolean() => Scalar(ValueKind.Boolean) != 0;

        /// <summary>The number that it holds.</summary>
        public double AsNumber() => Scalar(ValueKind.Number);

        /// <summary>The whole number that it holds, which is less than 2^53 in size.</summary>
        public long AsInteger() =>
            IsInteger ? (long)_number : throw new InvalidCastException($"{this} is not an integer.");

        /// <summary>The text that it holds.</summary>
        public string AsText() => (string)Content(ValueKind.Text)!;

        /// <summary>The bytes that it holds, which are not copied.</summary>
        public byte[] AsBytes() => (byte[])Content(ValueKind.Bytes)!;

        /// <summary>A list's items.</summary>
        public IReadOnlyList<Value> AsList() => (Value[])Content(ValueKind.List)!;

        /// <summary>A list's items, each converted.</summary>
        public IReadOnlyList<T> AsList<T>(Func<Value, T> convert) => AsList().Select(convert).ToArray();

        /// <summary>A record's members, in order.</summary>
        public IReadOnlyList<(string Name, Value Value)> AsRecord() => ((string, Value)[])Content(ValueKind.Record)!;

        /// <summary>This value, or the other if this holds nothing.</summary>
        public Value Or(Value fallback) => IsNone ? fallback : this;

        /// <inheritdoc/>
        public bool Equals(Value other) => Kind == other.Kind && Kind switch
        {
            ValueKind.Text => AsText() == other.AsText(),
            ValueKind.Bytes => AsBytes().AsSpan().SequenceEqual(other.AsBytes()),
            ValueKind.List => AsList().SequenceEqual(other.AsList()),
            ValueKind.Record => IsWithin(other) && other.IsWithin(this),
            _ => _number == other._number,
        };

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Value other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(Kind, _number + 0.0, _content as string);

        /// <summary>For reading in a log.</summary>
        public override string ToString() => Kind switch
        {
            ValueKind.Boolean => AsBoolean() ? "true" : "false",
            ValueKind.Number => _number.ToString("R", CultureInfo.InvariantCulture),
            ValueKind.Text => $"\"{_content}\"",
            ValueKind.Bytes => $"{AsBytes().Length} bytes",
            ValueKind.List => $"[{string.Join(", ", AsList())}]",
            ValueKind.Record => $"{{ {string.Join(", ", AsRecord().Select(each => $"{each.Name}: {each.Value}"))} }}",
            _ => "none",
        };

        internal bool IsInteger =>
            Kind == ValueKind.Number && Math.Abs(_number) <= BitWriter.LargestInteger && _number == Math.Floor(_number);

        private bool IsWithin(Value other) => AsRecord().All(member => member.Value == other[member.Name]);

        private object? Content(ValueKind kind) =>
            Kind == kind ? _content : throw new InvalidCastException($"The value is {this}, and was read as {kind}.");

        private double Scalar(ValueKind kind)
        {
            Content(kind);
            return _number;
        }
    }
}
