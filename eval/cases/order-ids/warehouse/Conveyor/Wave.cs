using Dapper;

namespace Warehouse.Conveyor;

public class Wave(System.Data.IDbConnection db, Diverter diverter)
{
    public void Run()
    {
        foreach (var tote in db.Query<Tote>("SELECT * FROM Board WHERE State = 'waiting'").Where(diverter.Send))
            db.Execute("UPDATE Board SET State = 'moving' WHERE Ticket = @Ticket", tote);
    }
}
