namespace Warehouse.Stock;

public static class CycleCount
{
    public static IEnumerable<Bin> Due(IEnumerable<Bin> bins, DateOnly day) =>
        bins.Where(bin => bin.Id % 28 == day.DayNumber % 28).OrderBy(bin => bin.WalkOrder);
}
