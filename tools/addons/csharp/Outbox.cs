#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.Serialization;
using System.Xml;

namespace Townsfolk
{
    /// <summary>
    /// What the server has yet to acknowledge, in order, and the feed's cursor.
    /// Each change is a line added to a file, so both outlast the game.
    /// </summary>
    internal sealed class Outbox : IDisposable
    {
        private const int BytesBeforeTidying = 100_000;

        [DataContract]
        private sealed class Change
        {
            [DataMember(EmitDefaultValue = false)] public Entry? Push;
            [DataMember(EmitDefaultValue = false)] public int Drop;
            [DataMember(EmitDefaultValue = false)] public string? Cursor;
        }

        private readonly Queue<Entry> entries = new Queue<Entry>();
        private readonly StreamWriter file;
        private readonly Action<string> warn;
        private volatile string cursor = "";
        private volatile int loads;
        private bool isClosed;

        public Outbox(string path, Action<string> warn)
        {
            this.warn = warn;
            var stream = new FileStream(path, FileMode.OpenOrCreate, FileAccess.ReadWrite, FileShare.None);
            foreach (var line in new StreamReader(stream).ReadToEnd().Split('\n').Where(each => each != ""))
            {
                try { Apply(Json.Read<Change>(line)); }
                catch (Exception error) when (error is SerializationException || error is XmlException)
                {
                    warn($"A line of {path} was cut short, as by a crash, and is passed over.");
                }
            }
            file = new StreamWriter(stream) { AutoFlush = true };
        }

        public int Count { get { lock (entries) return entries.Count; } }

        public bool HasLoad => loads > 0;

        public string Cursor
        {
            get => cursor;
            set { if (value != cursor) Note(new Change { Cursor = value }); }
        }

        public void Push(Entry entry) => Note(new Change { Push = entry });

        public void Drop(int count) => Note(new Change { Drop = count });

        /// <summary>The events at the front, or else the write that is there.</summary>
        public Entry[] Next(int most)
        {
            lock (entries)
            {
                var events = entries.TakeWhile(each => each.Kind == Entry.EventKind).Take(most).ToArray();
                return events.Length > 0 ? events : entries.Take(1).ToArray();
            }
        }

        public void Dispose()
        {
            lock (entries)
            {
                isClosed = true;
                file.Dispose();
            }
        }

        private void Apply(Change change)
        {
            cursor = change.Cursor ?? cursor;
            if (change.Push != null) entries.Enqueue(change.Push);
            if (change.Push?.Kind == Entry.LoadKind) loads++;
            for (var dropped = 0; dropped < change.Drop && entries.Count > 0; dropped++)
                if (entries.Dequeue().Kind == Entry.LoadKind) loads--;
        }

        private void Note(Change change)
        {
            lock (entries)
            {
                if (isClosed) throw new ObjectDisposedException(nameof(TownsfolkClient));
                Apply(change);
                try
                {
                    if (entries.Count == 0 && file.BaseStream.Position > BytesBeforeTidying)
                    {
                        file.BaseStream.SetLength(0);
                        change = new Change { Cursor = cursor };
                    }
                    file.Write("\n" + Json.Write(change));
                }
                catch (IOException error)
                {
                    warn($"What is pending will not outlast the game. {error.Message}");
                }
            }
        }
    }
}
