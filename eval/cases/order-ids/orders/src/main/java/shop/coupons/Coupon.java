package shop.coupons;

public record Coupon(int id, String code, int percent, int counter) {
  public long apply(long cents) {
    return cents - cents * percent / 100;
  }
}
