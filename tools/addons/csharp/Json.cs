#nullable enable
using System.IO;
using System.Linq;
using System.Runtime.Serialization.Json;
using System.Text;
using System.Text.RegularExpressions;
using System.Xml;
using System.Xml.Linq;

namespace Townsfolk
{
    /// <summary>JSON by what .NET Standard has built in, so that a game needs no package.</summary>
    internal static class Json
    {
        private static readonly Regex NonCharacter = new Regex(@"\\\\|\\u[fF]{3}[eEfF]|[\uFFFE\uFFFF]");

        private static class Of<T>
        {
            public static readonly DataContractJsonSerializer Serializer = new DataContractJsonSerializer(typeof(T));
        }

        /// <summary>The reader is XML's at heart, and refuses these two, raw or escaped.</summary>
        private static byte[] Readable(string json) =>
            Encoding.UTF8.GetBytes(NonCharacter.Replace(json, found => found.Value == @"\\" ? found.Value : "\uFFFD"));

        public static string Write<T>(T value)
        {
            using var stream = new MemoryStream();
            Of<T>.Serializer.WriteObject(stream, value);
            return Encoding.UTF8.GetString(stream.ToArray());
        }

        public static T Read<T>(string json)
        {
            using var stream = new MemoryStream(Readable(json));
            return (T)Of<T>.Serializer.ReadObject(stream)!;
        }

        public static XElement Tree(string json)
        {
            using var reader = JsonReaderWriterFactory.CreateJsonReader(Readable(json), XmlDictionaryReaderQuotas.Max);
            return XElement.Load(reader);
        }

        public static string TextOf(XElement part)
        {
            var root = new XElement("root", part.Attributes(), part.Nodes());
            // The reader gives a null an empty text, which the writer refuses.
            foreach (var each in root.Descendants().Where(each => (string?)each.Attribute("type") == "null").ToList())
                each.RemoveNodes();
            using var stream = new MemoryStream();
            using (var writer = JsonReaderWriterFactory.CreateJsonWriter(stream, Encoding.UTF8, ownsStream: false))
                root.WriteTo(writer);
            return Encoding.UTF8.GetString(stream.ToArray());
        }
    }
}
