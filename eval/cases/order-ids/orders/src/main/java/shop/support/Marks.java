package shop.support;

import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.stereotype.Component;

@Component
public record Marks(StringRedisTemplate redis) {
  public boolean first(String kind, long n) {
    return !redis.opsForValue().setBit("marks:" + kind, n, true);
  }
}
