#nullable enable
using System;
using System.Collections.Concurrent;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Townsfolk
{
    /// <summary>
    /// One world of a Townsfolk server. No call waits: writes are queued, and sent in order until acknowledged.
    /// Call <see cref="Poll"/> each frame, which raises the events on the game's own thread.
    /// </summary>
    public sealed class TownsfolkClient : IDisposable
    {
        private const int EventsInABatch = 200, MostPending = 20_000;
        private const int FirstPauseMs = 250, LongestPauseMs = 5000, IdleMs = 20;
        private const string LongPoll = "/outputs?wait=25&after=", Latest = "/outputs?after=latest";

        /// <summary>An item of the feed, such as a reply.</summary>
        public event Action<FeedItem>? ItemReceived;
        /// <summary>An event or a write is stored. With the JSON of its result.</summary>
        public event Action<Entry, string>? Applied;
        /// <summary>One that the server will never take, and why.</summary>
        public event Action<Entry, string>? Rejected;
        /// <summary>The server is out of reach, busy or refuses the key; or the file cannot be written.</summary>
        public event Action<string>? Warned;

        private readonly ConcurrentQueue<Action> forTheGame = new ConcurrentQueue<Action>();
        private readonly CancellationTokenSource closing = new CancellationTokenSource();
        private readonly Wire wire;
        private readonly Outbox outbox;
        private readonly string spec;
        private volatile string? generation;
        private readonly object clock = new object();
        private string? now, queuedNow;
        private int batchSize = EventsInABatch;
        private bool isSecondTry;

        /// <param name="file">Keeps what is pending when the game ends. One for each world.</param>
        /// <param name="spec">The world's settings as JSON. They count only if it has to be created.</param>
        public TownsfolkClient(string url, string world, string file, string? key = null, string spec = "{}")
        {
            wire = new Wire(url, world, key);
            outbox = new Outbox(file, Warn);
            this.spec = spec;
            Task.Run(() => Repeat(() => generation == null ? Open() : Send()));
            Task.Run(() => Repeat(Follow));
        }

        public int Pending => outbox.Count;

        public void Poll()
        {
            for (var left = forTheGame.Count; left > 0 && forTheGame.TryDequeue(out var tell); left--) tell();
        }

        /// <returns>The event's id.</returns>
        public string Report(GameEvent happened)
        {
            if (happened.Intensity is double intensity && !double.IsFinite(intensity))
                throw new ArgumentException("The intensity must be a number from 0 to 1.", nameof(happened));
            happened = happened.Copy();
            happened.Id ??= Guid.NewGuid().ToString("N");
            lock (clock) happened.At ??= now;
            ReportJson(Json.Write(happened));
            return happened.Id;
        }

        /// <summary>For an event with fields that <see cref="GameEvent"/> lacks. It needs its own id.</summary>
        public void ReportJson(string json)
        {
            var entry = new Entry { Kind = Entry.EventKind, Method = "POST", Path = "/events", Json = json };
            if (Pending < MostPending) outbox.Push(entry);
            else forTheGame.Enqueue(() => Rejected?.Invoke(entry, $"{MostPending} are waiting already."));
        }

        /// <summary>The reply comes as an item, with the id that this returns among its answers.</summary>
        public string Say(string npc, string player, string text) =>
            Report(new GameEvent { Kind = "say", Actor = player, Target = npc, Text = text, Reply = true });

        public void PutNpc(string id, string json) => Write("PUT", $"/npcs/{Uri.EscapeDataString(id)}", json);

        /// <summary>
        /// The game's time, in ISO 8601. It may be called each frame: later events bear this time, and the clock
        /// moves when nothing else waits.
        /// </summary>
        public void AdvanceTo(string time)
        {
            lock (clock) now = time;
        }

        public void Save(string slot)
        {
            QueueClock();
            Push("save", "PUT", $"/saves/{Uri.EscapeDataString(slot)}", "{}");
        }

        public void Load(string slot)
        {
            lock (clock)
            {
                now = queuedNow = null;
                Push(Entry.LoadKind, "POST", $"/saves/{Uri.EscapeDataString(slot)}/load", "{}");
            }
        }

        /// <summary>Any write that may safely be sent twice.</summary>
        public void Write(string method, string path, string json = "{}") =>
            Push(Entry.WriteKind, new System.Net.Http.HttpMethod(method).Method, path, json);

        /// <summary>One try, past the queue.</summary>
        public Task<Answer> Ask(string method, string path, string? json = null) =>
            wire.Ask(method, path, json, closing.Token);

        /// <summary>What is pending stays in the file, and is sent when the game next runs.</summary>
        public void Dispose()
        {
            closing.Cancel();
            outbox.Dispose();
            wire.Dispose();
        }

        private void Push(string kind, string method, string path, string json) =>
            outbox.Push(new Entry { Kind = kind, Method = method, Path = path, Json = json });

        private void QueueClock()
        {
            lock (clock)
            {
                if (now != queuedNow) Push("clock", "POST", "/clock/advance", $"{{\"at_least\":{Json.Write(now)}}}");
                queuedNow = now;
            }
        }

        private void Warn(string why) => forTheGame.Enqueue(() => Warned?.Invoke(why));

        /// <param name="turn">Gives the trouble that it met, if any.</param>
        private async Task Repeat(Func<Task<string?>> turn)
        {
            for (var pause = FirstPauseMs; !closing.IsCancellationRequested;)
            {
                string? trouble;
                try { trouble = await turn(); }
                catch (Exception error) { trouble = error.Message; }
                if (trouble == null)
                {
                    pause = FirstPauseMs;
                    continue;
                }
                Warn(trouble);
                await Task.Delay(pause, closing.Token);
                pause = Math.Min(2 * pause, LongestPauseMs);
            }
        }

        private async Task<string?> Rest()
        {
            await Task.Delay(IdleMs);
            return null;
        }

        private async Task<string?> Open()
        {
            var world = await Ask("GET", "");
            if (world.Status == 404)
            {
                outbox.Cursor = "";
                world = await Ask("PUT", "", spec);
            }
            if (!world.IsSuccess) return world["detail"];
            if (outbox.Cursor == "")
            {
                var page = await Ask("GET", Latest);
                if (!page.IsSuccess) return page["detail"];
                outbox.Cursor = page["next"];
            }
            generation = world["generation"];
            return null;
        }

        private async Task<string?> Send()
        {
            var sent = outbox.Next(batchSize);
            if (sent.Length == 0)
            {
                QueueClock();
                return await Rest();
            }
            var answer = await Ask(sent[0].Method, sent[0].Path, BodyOf(sent));
            if (answer.IsPassing) return answer["detail"];
            if ((answer.Status == 404 || answer.Status == 409) && !isSecondTry)
                (generation, isSecondTry) = (null, true); // The world may have been deleted, or a save loaded.
            else if (!answer.IsSuccess && sent.Length > 1)
                batchSize = sent.Length / 2;
            else
                Settle(sent, answer);
            return null;
        }

        /// <summary>With the generation, so that a try that comes late cannot land after a load.</summary>
        private string BodyOf(Entry[] sent)
        {
            if (sent[0].Kind == Entry.WriteKind) return sent[0].Json;
            var fields = sent[0].Kind == Entry.EventKind
                ? $"\"partial\":true,\"events\":[{string.Join(",", sent.Select(each => each.Json))}]"
                : sent[0].Json.Substring(1, sent[0].Json.Length - 2);
            return $"{{\"generation\":{generation}{(fields == "" ? "" : ",")}{fields}}}";
        }

        private void Settle(Entry[] sent, Answer answer)
        {
            if (sent[0].Kind == Entry.LoadKind && answer.IsSuccess)
                (generation, outbox.Cursor) = (answer["generation"], answer["cursor"]);
            outbox.Drop(sent.Length);
            (batchSize, isSecondTry) = (Math.Min(2 * batchSize, EventsInABatch), false);
            var results = sent[0].Kind == Entry.EventKind ? answer.Tree.Element("results")?.Elements() : null;
            foreach (var (entry, result) in sent.Zip(results ?? new[] { answer.Tree }, ValueTuple.Create))
            {
                var why = answer.IsSuccess ? result.Element("errors")?.Descendants("message").First().Value : answer["detail"];
                var json = Json.TextOf(result);
                forTheGame.Enqueue(() => (why == null ? Applied : Rejected)?.Invoke(entry, why ?? json));
            }
        }

        private async Task<string?> Follow()
        {
            var after = outbox.Cursor;
            if (generation == null || after == "" || outbox.HasLoad) return await Rest();
            var page = await Ask("GET", LongPoll + after);
            if (page.Status == 409)
            {
                Warn($"The feed goes on from now. {page["detail"]}");
                page = await Ask("GET", Latest);
            }
            if (!page.IsSuccess) return page["detail"];
            var items = page.Tree.Element("items")!.Elements().Select(Json.TextOf).Select(ItemIn).ToList();
            var told = new TaskCompletionSource<string?>(TaskCreationOptions.RunContinuationsAsynchronously);
            // Otherwise an item tells of a future that a load undoes.
            bool IsCurrent() => !outbox.HasLoad && outbox.Cursor == after && !closing.IsCancellationRequested;
            foreach (var item in items)
                forTheGame.Enqueue(() => { if (IsCurrent()) ItemReceived?.Invoke(item); });
            forTheGame.Enqueue(() =>
            {
                if (IsCurrent()) outbox.Cursor = page["next"];
                told.SetResult(null);
            });
            return await told.Task;
        }

        private static FeedItem ItemIn(string json)
        {
            var item = Json.Read<FeedItem>(json);
            item.Json = json;
            return item;
        }
    }
}
