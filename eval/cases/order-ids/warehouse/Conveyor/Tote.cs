namespace Warehouse.Conveyor;

public record Tote(long Ticket, string State);
