namespace Warehouse.Dispatch;

public static class Cutoff
{
    public static bool LeavesToday(DateTime packedAt) => packedAt.Hour < 16 && packedAt.DayOfWeek != DayOfWeek.Sunday;
}
