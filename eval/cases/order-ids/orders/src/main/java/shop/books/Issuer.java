package shop.books;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

@Component
record Issuer(JdbcTemplate db) {
  @Scheduled(fixedDelay = 60_000)
  void issue() {
    db.update("INSERT INTO documents (folio, gross) SELECT id, total_cents FROM orders ON CONFLICT DO NOTHING");
  }
}
