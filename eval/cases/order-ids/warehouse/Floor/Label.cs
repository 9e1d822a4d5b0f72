using Warehouse.Picking;

namespace Warehouse.Floor;

public static class Label
{
    public static string Zpl(Pick pick, int parcel) =>
        $"^XA^FO40,40^BCN,120^FDWH{pick.OrderId:D10}{parcel:D2}^FS^XZ";
}
