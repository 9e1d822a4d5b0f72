package shop.orders;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class OrderService {
  private final JdbcTemplate db;
  private final Outbox outbox;

  OrderService(JdbcTemplate db, Outbox outbox) {
    this.db = db;
    this.outbox = outbox;
  }

  @Transactional
  public Order place(String email, long totalCents) {
    long id = db.queryForObject("UPDATE counters SET n = n + 1 WHERE name = 'order' RETURNING n", Long.class);
    db.update("INSERT INTO orders (id, email, total_cents) VALUES (?, ?, ?)", id, email, totalCents);
    Order order = new Order(id, email, totalCents, "placed");
    outbox.add("order.placed", order);
    return order;
  }
}
