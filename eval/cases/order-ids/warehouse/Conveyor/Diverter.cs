using Warehouse.Config;

namespace Warehouse.Conveyor;

public class Diverter(Site site, IPlc plc)
{
    public bool Send(Tote tote)
    {
        var lane = (int)(tote.Ticket % site.Lanes);
        return plc.Depth(lane) < site.TotesPerLane && plc.Release(lane);
    }
}
