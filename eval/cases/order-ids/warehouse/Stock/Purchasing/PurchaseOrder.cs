namespace Warehouse.Stock.Purchasing;

public record PurchaseOrder(int Id, string Sku, int Quantity)
{
    public string Number => $"PO{Id:D6}";
}
