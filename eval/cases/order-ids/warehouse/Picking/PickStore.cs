using Dapper;

namespace Warehouse.Picking;

public class PickStore(System.Data.IDbConnection db)
{
    public void Add(long id) => db.Execute("INSERT INTO Picks (OrderId) VALUES (@id)", new { id });

    public void MarkPacked(long id) =>
        db.Execute("UPDATE Picks SET State = 'packed', PackedAt = SYSUTCDATETIME() WHERE OrderId = @id", new { id });

    public long Newest() => db.ExecuteScalar<long>("SELECT COALESCE(MAX(OrderId), 0) FROM Picks");
}
