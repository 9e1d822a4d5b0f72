using System.Net.Http.Json;
using Warehouse.Picking;

namespace Warehouse.Jobs;

public class Intake(HttpClient http, PickStore picks) : BackgroundService
{
    record Row(long Id);

    protected override async Task ExecuteAsync(CancellationToken stop)
    {
        using var timer = new PeriodicTimer(TimeSpan.FromSeconds(2));
        while (await timer.WaitForNextTickAsync(stop))
        {
            var rows = await http.GetFromJsonAsync<Row[]>($"orders?after={picks.Newest()}", stop);
            foreach (var row in rows ?? []) picks.Add(row.Id);
        }
    }
}
