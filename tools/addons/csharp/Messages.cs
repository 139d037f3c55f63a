#nullable enable
using System.Runtime.Serialization;

namespace Townsfolk
{
    /// <summary>Something that happened in the game. What is null is left out.</summary>
    [DataContract]
    public sealed class GameEvent
    {
        /// <summary>Left out, the client makes one.</summary>
        [DataMember(Name = "id")] public string? Id;
        [DataMember(Name = "kind")] public string Kind = "";
        [DataMember(Name = "actor", EmitDefaultValue = false)] public string? Actor;
        [DataMember(Name = "target", EmitDefaultValue = false)] public string? Target;
        [DataMember(Name = "witnesses", EmitDefaultValue = false)] public string[]? Witnesses;
        [DataMember(Name = "audience", EmitDefaultValue = false)] public string? Audience;
        [DataMember(Name = "text", EmitDefaultValue = false)] public string? Text;
        [DataMember(Name = "object", EmitDefaultValue = false)] public string? Object;
        [DataMember(Name = "place", EmitDefaultValue = false)] public string? Place;
        [DataMember(Name = "at", EmitDefaultValue = false)] public string? At;
        [DataMember(Name = "intensity", EmitDefaultValue = false)] public double? Intensity;
        [DataMember(Name = "privacy", EmitDefaultValue = false)] public string? Privacy;
        [DataMember(Name = "cause", EmitDefaultValue = false)] public string? Cause;
        [DataMember(Name = "due", EmitDefaultValue = false)] public string? Due;
        [DataMember(Name = "promise", EmitDefaultValue = false)] public string? Promise;
        [DataMember(Name = "unnoticed", EmitDefaultValue = false)] public bool Unnoticed;
        [DataMember(Name = "reply", EmitDefaultValue = false)] public bool Reply;

        internal GameEvent Copy() => (GameEvent)MemberwiseClone();
    }

    /// <summary>An item of the feed. A field that its type lacks is null.</summary>
    [DataContract]
    public sealed class FeedItem
    {
        [DataMember(Name = "seq")] public long Seq;
        [DataMember(Name = "type")] public string Type = "";
        [DataMember(Name = "at")] public string At = "";
        [DataMember(Name = "npc")] public string? Npc;
        [DataMember(Name = "player")] public string? Player;
        [DataMember(Name = "status")] public string? Status;
        [DataMember(Name = "stance")] public string? Stance;
        [DataMember(Name = "action")] public string? Action;
        [DataMember(Name = "lines")] public SpokenLine[]? Lines;
        /// <summary>The ids of the lines that a reply answers.</summary>
        [DataMember(Name = "answers")] public string[]? Answers;
        [DataMember(Name = "toward")] public string? Toward;
        [DataMember(Name = "trust")] public double? Trust;
        [DataMember(Name = "affection")] public double? Affection;
        [DataMember(Name = "kind")] public string? Kind;
        [DataMember(Name = "target")] public string? Target;
        [DataMember(Name = "event")] public string? Event;

        /// <summary>The whole item, for its other fields.</summary>
        public string Json = "";
    }

    [DataContract]
    public sealed class SpokenLine
    {
        /// <summary>That of a designer's line, for voice-over.</summary>
        [DataMember(Name = "id")] public string? Id;
        /// <summary>The speaker, in an exchange between two NPCs.</summary>
        [DataMember(Name = "npc")] public string? Npc;
        [DataMember(Name = "text")] public string Text = "";
        /// <summary>Seconds of typing before it appears.</summary>
        [DataMember(Name = "delay")] public double Delay;
    }

    /// <summary>An event or a write that waits to be sent.</summary>
    [DataContract]
    public sealed class Entry
    {
        internal const string EventKind = "event", LoadKind = "load", WriteKind = "write";

        /// <summary>event, clock, save, load or write.</summary>
        [DataMember] public string Kind = "";
        [DataMember] public string Method = "";
        [DataMember] public string Path = "";
        [DataMember] public string Json = "";
    }
}
