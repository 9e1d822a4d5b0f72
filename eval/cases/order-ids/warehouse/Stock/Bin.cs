namespace Warehouse.Stock;

public record Bin(int Id, string Sku, int OnHand, int WalkOrder);
