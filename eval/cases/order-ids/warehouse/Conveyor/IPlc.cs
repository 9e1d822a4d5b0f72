namespace Warehouse.Conveyor;

public interface IPlc
{
    int Depth(int lane);
    bool Release(int lane);
}
