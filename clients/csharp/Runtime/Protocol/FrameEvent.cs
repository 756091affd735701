using System.Collections.Generic;

namespace Wayfare
{
    internal enum EventType
    {
        Ack,
        Control,
        Body,
        Owned,
        Secrets,
        Journey,
        JourneyEnd,
        OrderEnd,
        Refused,
        Message,
        Chunk,
        Patch,
        Drop,
        Deck,
        Probe,
    }

    /// <summary>One event of a frame. It is reused, and only the members of its type mean anything.</summary>
    internal sealed class FrameEvent
    {
        public readonly BodyReport Report = new();
        public EventType Type;

        /// <summary>An entity's id, a command's seq or a probe's number.</summary>
        public long Number;

        /// <summary>Whether it is owned, or is driven.</summary>
        public bool IsSet;

        /// <summary>A tile's place, or a deck's length and beam.</summary>
        public long X, Y;

        public long Hash;
        public double CellSize;
        public BitRange? Body;
        public Journey? Journey;
        public OrderEnd End;
        public WayfareException? Refusal;

        public void Read(BitReader input)
        {
            Type = (EventType)input.Bits(4);
            switch (Type)
            {
                case EventType.Ack or EventType.Probe:
                    Number = input.Integer();
                    break;
                case EventType.Control:
                    IsSet = input.Flag();
                    if (IsSet) Number = input.Integer();
                    break;
                case EventType.Body:
                    Report.Read(input);
                    break;
                case EventType.Owned:
                    (Number, IsSet) = (input.Integer(), input.Flag());
                    break;
                case EventType.Secrets:
                    (Number, Body) = (input.Integer(), input.Body());
                    break;
                case EventType.Journey:
                    (Number, Journey) = (input.Integer(), input.Flag() ? new Journey(input) : null);
                    break;
                case EventType.JourneyEnd or EventType.OrderEnd:
                    (Number, End) = (input.Integer(), new OrderEnd(input.Text(), input.Point()));
                    break;
                case EventType.Refused:
                    (Number, Refusal) = (input.Integer(), new WayfareException(input.Text(), input.Text()));
                    break;
                case EventType.Message:
                    Body = input.Body();
                    break;
                case EventType.Chunk or EventType.Patch:
                    (X, Y, Hash) = (input.Integer(), input.Integer(), input.Integer());
                    Body = Type == EventType.Patch || input.Flag() ? input.Body() : null;
                    break;
                case EventType.Drop:
                    (X, Y) = (input.Integer(), input.Integer());
                    break;
                case EventType.Deck:
                    (X, Y, CellSize, Body) = (input.Integer(), input.Integer(), input.Number(), input.Body());
                    break;
                default:
                    throw WayfareException.Malformed("its type is unknown");
            }
        }
    }

    /// <summary>The zone's word on the driven entity, in the units of steering.</summary>
    internal sealed class BodyReport
    {
        /// <summary>The strides that are foreseen, each from so many ticks after the frame's.</summary>
        public readonly List<(long After, long Stride)> Strides = new(4);

        public readonly List<(long Id, long Dx, long Dy)> Solids = new(8);
        public Body Body;
        public long Epoch, Stride, Waiting;
        public bool IsCarried, IsSteerable;
        public long? Aboard;

        public void Read(BitReader input)
        {
            Epoch = input.Integer();
            Body = new Body(input.Integer(), input.Integer(), (int)input.Integer());
            Stride = input.Integer();
            Strides.Clear();
            while (input.HasItem(Strides.Count)) Strides.Add((input.Integer(), input.Integer()));
            (IsCarried, IsSteerable, Waiting) = (input.Flag(), input.Flag(), input.Integer());
            Solids.Clear();
            while (input.HasItem(Solids.Count)) Solids.Add((input.Integer(), input.Integer(), input.Integer()));
            if (input.Flag()) Body.TakeOff(input.Integer(), input.Integer());
            Aboard = input.OptionalInteger();
        }

        public void CopyFrom(BodyReport other)
        {
            (Body, Epoch, Stride, Waiting) = (other.Body, other.Epoch, other.Stride, other.Waiting);
            (IsCarried, IsSteerable, Aboard) = (other.IsCarried, other.IsSteerable, other.Aboard);
            Strides.Clear();
            foreach (var stride in other.Strides) Strides.Add(stride);
            Solids.Clear();
            foreach (var solid in other.Solids) Solids.Add(solid);
        }
    }
}
