package shop.support;

import java.util.UUID;

public final class RequestIds {
  public static String orNew(String id) {
    return id == null ? UUID.randomUUID().toString() : id;
  }
}
