#nullable enable
using System;
using System.IO;
using System.Net.Http;
using System.Net.Http.Headers;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using System.Xml;
using System.Xml.Linq;

namespace Townsfolk
{
    public sealed class Answer
    {
        /// <summary>The HTTP status, or 0 if there was no answer from a Townsfolk server.</summary>
        public readonly int Status;
        public readonly string Json;
        internal readonly XElement Tree;

        internal Answer(int status, string json) => (Status, Json, Tree) = (status, json, Townsfolk.Json.Tree(json));

        public bool IsSuccess => Status >= 200 && Status < 300;

        /// <summary>A wrong key is the operator's to mend, and must cost no event.</summary>
        internal bool IsPassing =>
            Status == 0 || Status == 401 || Status == 403 || Status == 408 || Status == 429 || Status > 500;

        /// <summary>A field at the top of the answer, as text. An error has its cause in "detail".</summary>
        public string this[string field] => Tree.Element(field)?.Value ?? "";
    }

    /// <summary>Single requests to one world's routes.</summary>
    internal sealed class Wire : IDisposable
    {
        private readonly HttpClient http = new HttpClient { Timeout = TimeSpan.FromSeconds(60) };
        private readonly Uri world;

        public Wire(string url, string world, string? key)
        {
            this.world = new Uri($"{url.TrimEnd('/')}/v1/worlds/{Uri.EscapeDataString(world)}");
            if (!this.world.Scheme.StartsWith("http"))
                throw new ArgumentException("The URL must start with http:// or https://.", nameof(url));
            if (!string.IsNullOrEmpty(key))
                http.DefaultRequestHeaders.Authorization = new AuthenticationHeaderValue("Bearer", key.Trim());
        }

        public async Task<Answer> Ask(string method, string path, string? json, CancellationToken closing)
        {
            try
            {
                using var request = new HttpRequestMessage(new HttpMethod(method), world.AbsoluteUri + path);
                if (json != null) request.Content = new StringContent(json, Encoding.UTF8, "application/json");
                using var response = await http.SendAsync(request, closing).ConfigureAwait(false);
                var text = Encoding.UTF8.GetString(await response.Content.ReadAsByteArrayAsync().ConfigureAwait(false));
                return new Answer((int)response.StatusCode, (int)response.StatusCode == 204 ? "{}" : text);
            }
            catch (Exception error) when (!closing.IsCancellationRequested && IsOfTheNetwork(error))
            {
                return new Answer(0, $"{{\"detail\":{Json.Write($"No answer from {world}. {error.Message}")}}}");
            }
        }

        public void Dispose() => http.Dispose();

        /// <summary>A timeout comes as a cancellation, and a proxy's own page as bad JSON.</summary>
        private static bool IsOfTheNetwork(Exception error) =>
            error is HttpRequestException || error is OperationCanceledException || error is IOException
            || error is System.Net.WebException || error is XmlException || error is InvalidOperationException;
    }
}
