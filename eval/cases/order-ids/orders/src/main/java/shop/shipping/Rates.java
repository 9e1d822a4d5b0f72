package shop.shipping;

public final class Rates {
  public static long cents(long orderTotalCents, boolean express) {
    if (express) return 990;
    return orderTotalCents >= 5000 ? 0 : 490;
  }
}
