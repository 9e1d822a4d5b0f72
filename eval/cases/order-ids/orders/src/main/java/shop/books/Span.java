package shop.books;

record Span(long low, long high, long size, long gross) {
  boolean whole() {
    return high - low + 1 == size;
  }
}
