namespace Warehouse.Floor;

public interface IBeeper
{
    void Ok();
}
