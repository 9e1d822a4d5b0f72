namespace Warehouse.Config;

public record Site(int Lanes, int TotesPerLane);
