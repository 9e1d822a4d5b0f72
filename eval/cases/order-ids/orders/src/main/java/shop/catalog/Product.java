package shop.catalog;

public record Product(int id, String name, long cents, int sortOrder) {}
