// Plays the test's orders, one frame at a time.
using System.Text.Json;
using System.Text.Json.Nodes;
using Townsfolk;

string Setting(string name) => Environment.GetEnvironmentVariable($"PUPPET_{name}");
var folder = Setting("FOLDER");
void Tell(object note) => File.AppendAllText($"{folder}/notes", JsonSerializer.Serialize(note) + "\n");

const string Spec = """{"start": "2026-03-02T08:00:00", "seed": 1}""";
var world = Uri.UnescapeDataString(Setting("WORLD"));
using var town = new TownsfolkClient(Setting("URL"), world, $"{folder}/outbox", Setting("KEY"), Spec);
town.Rejected += (_, why) => Tell(new { rejected = why });
town.Warned += Console.WriteLine;
town.ItemReceived += item =>
{
    if ((long)JsonNode.Parse(item.Json)["seq"] != item.Seq) throw new InvalidDataException(item.Json);
    foreach (var line in item.Type == "reply" ? item.Lines : Array.Empty<SpokenLine>())
        Tell(new { said = $"<{char.ToUpper(item.Npc[0])}{item.Npc[1..]}> {line.Text}" });
};
void Report(string kind, string target) => town.Report(new GameEvent { Kind = kind, Actor = "player:Ann", Target = target });

var (isTrading, isOver, trades, done) = (false, false, 0, 0);
while (!isOver)
{
    Thread.Sleep(30);
    town.Poll();
    if (isTrading)
    {
        trades++;
        town.AdvanceTo($"2026-03-02T08:{trades / 60:00}:{trades % 60:00}");
        Report("trade", "odo");
    }
    if (!File.Exists($"{folder}/order-{done}")) continue;
    var order = JsonNode.Parse(File.ReadAllText($"{folder}/order-{done}"));
    switch ((string)order["name"])
    {
        case "found":
            town.PutNpc("bram", """{"name": "Bram", "ties": {"mira": {"closeness": 0.9}}}""");
            town.PutNpc("mira", """{"name": "Mira", "ties": {"bram": {"closeness": 0.9}}}""");
            town.PutNpc("odo", """{"name": "Odo"}""");
            town.Write("PUT", "/players/player:Ann", """{"name": "Ann"}""");
            break;
        case "say": town.Say((string)order["npc"], "player:Ann", (string)order["text"]); break;
        case "punch": Report("attack", (string)order["npc"]); break;
        case "slip": Report("gift", "brm"); break;
        case "trade": isTrading = (bool)order["on"]; break;
        case "next_day": town.AdvanceTo($"2026-03-{2 + (int)order["day"]:00}T08:00:00"); break;
        case "save": town.Save((string)order["slot"]); break;
        case "load": town.Load((string)order["slot"]); break;
        case "quit": isOver = true; break;
    }
    Tell(new { done = done++, trades, pending = town.Pending });
}
