package shop.books;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

@Component
record Filing(JdbcClient db, TaxOffice office) {
  @Scheduled(cron = "0 0 5 * * *")
  void file() {
    Span span = db.sql("""
        SELECT min(folio) low, max(folio) high, count(*) size, sum(gross) gross
        FROM documents WHERE issued = current_date - 1""").query(Span.class).single();
    if (!span.whole()) throw new IllegalStateException("not filed: " + span);
    office.submit(span);
  }
}
