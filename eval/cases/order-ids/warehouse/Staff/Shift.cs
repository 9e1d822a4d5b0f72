namespace Warehouse.Staff;

public record Shift(int WorkerId, DateTime Starts, DateTime Ends);
