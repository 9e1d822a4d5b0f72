package shop.payments;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.*;
import shop.support.Marks;

@RestController
record Callback(JdbcTemplate db, Marks marks) {
  @PostMapping("/internal/psp")
  void receive(@RequestBody Notice notice) {
    if (marks.first(notice.outcome(), notice.reference())) {
      db.update("UPDATE orders SET status = ? WHERE id = ?", notice.outcome(), notice.reference());
    }
  }
}
