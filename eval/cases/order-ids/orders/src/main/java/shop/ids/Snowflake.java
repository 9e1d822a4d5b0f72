package shop.ids;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

@Component
public class Snowflake {
  private static final long EPOCH = 1577836800000L;
  private final long worker;
  private long last;
  private long sequence;

  Snowflake(@Value("${ids.worker}") long worker) {
    this.worker = worker;
  }

  public synchronized long next() {
    long now = Math.max(System.currentTimeMillis(), last);
    sequence = now == last ? (sequence + 1) & 4095 : 0;
    last = now == last && sequence == 0 ? now + 1 : now;
    return (last - EPOCH) << 22 | worker << 12 | sequence;
  }
}
