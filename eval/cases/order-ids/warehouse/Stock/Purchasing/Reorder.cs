namespace Warehouse.Stock.Purchasing;

public static class Reorder
{
    public static int Quantity(Bin bin, int weeklySales) => Math.Max(0, weeklySales * 3 - bin.OnHand);
}
