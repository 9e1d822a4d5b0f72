using Warehouse.Picking;

namespace Warehouse.Floor;

public class Bench(PickStore picks, IBeeper beeper)
{
    public void OnScan(string code)
    {
        if (!code.StartsWith("WH")) return;
        picks.MarkPacked(long.Parse(code.Substring(2, 10)));
        beeper.Ok();
    }
}
