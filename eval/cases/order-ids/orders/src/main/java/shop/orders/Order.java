package shop.orders;

public record Order(long id, String email, long totalCents, String status) {}
