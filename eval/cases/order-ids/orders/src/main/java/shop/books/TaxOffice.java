package shop.books;

import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.service.annotation.PostExchange;

interface TaxOffice {
  @PostExchange("/vat/invoice-runs")
  void submit(@RequestBody Span span);
}
