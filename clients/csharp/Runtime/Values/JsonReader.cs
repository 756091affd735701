using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;
using System.Text.RegularExpressions;

namespace Wayfare
{
    /// <summary>
    /// Reads JSON and keeps the order of its members. .NET Standard has no reader, and Unity's needs reflection.
    /// </summary>
    internal sealed class JsonReader
    {
        /// <summary>Well within a thread's stack, whose overflow cannot be caught.</summary>
        private const int Deepest = 512;

        private static readonly Regex NumberPattern = new(@"\G-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?");

        private readonly string _text;
        private int _at;

        private JsonReader(string text) => _text = text;

        /// <summary>Throws <see cref="FormatException"/> for anything that is not JSON.</summary>
        public static Value Parse(string text)
        {
            var reader = new JsonReader(text);
            Value value = reader.ReadValue(0);
            reader.SkipSpace();
            return reader._at == text.Length ? value : throw reader.Unexpected();
        }

        private Value ReadValue(int depth)
        {
            if (depth > Deepest) throw Unexpected();
            if (Takes("null")) return Value.None;
            if (Takes("true")) return true;
            if (Takes("false")) return false;
            if (Takes("\"")) return ReadText();
            if (Takes("["))
            {
                var items = new List<Value>();
                while (GoesOn("]", items.Count)) items.Add(ReadValue(depth + 1));
                return Value.List(items.ToArray());
            }
            if (!Takes("{")) return ReadNumber();
            var members = new List<(string, Value)>();
            while (GoesOn("}", members.Count))
            {
                string name = Takes("\"") ? ReadText() : throw Unexpected();
                members.Add((name, Takes(":") ? ReadValue(depth + 1) : throw Unexpected()));
            }
            return Value.Record(members.ToArray());
        }

        private double ReadNumber()
        {
            Match match = NumberPattern.Match(_text, _at);
            _at += match.Length;
            return double.TryParse(match.Value, NumberStyles.Float, CultureInfo.InvariantCulture, out double number)
                ? number
                : throw Unexpected();
        }

        private string ReadText()
        {
            var text = new StringBuilder();
            for (char next = Next(); next != '"'; next = Next()) text.Append(next == '\\' ? ReadEscape() : next);
            return text.ToString();
        }

        private char ReadEscape()
        {
            char letter = Next();
            int known = "\"\\/bfnrt".IndexOf(letter);
            if (known >= 0) return "\"\\/\b\f\n\r\t"[known];
            if (letter != 'u') throw Unexpected();
            string digits = new(new[] { Next(), Next(), Next(), Next() });
            return (char)int.Parse(digits, NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture);
        }

        private char Next() => _at < _text.Length && _text[_at] >= ' ' ? _text[_at++] : throw Unexpected();

        private bool GoesOn(string end, int read) =>
            !Takes(end) && (read == 0 || Takes(",") ? true : throw Unexpected());

        private bool Takes(string token)
        {
            SkipSpace();
            if (string.CompareOrdinal(_text, _at, token, 0, token.Length) != 0) return false;
            _at += token.Length;
            return true;
        }

        private void SkipSpace()
        {
            while (_at < _text.Length && _text[_at] is ' ' or '\t' or '\n' or '\r') _at++;
        }

        private FormatException Unexpected() => new($"The JSON is not valid at character {_at}.");
    }
}
