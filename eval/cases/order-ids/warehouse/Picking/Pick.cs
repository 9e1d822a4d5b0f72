namespace Warehouse.Picking;

public record Pick(long OrderId, string State, DateTime? PackedAt);
