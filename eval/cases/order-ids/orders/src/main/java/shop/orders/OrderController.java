package shop.orders;

import java.util.List;
import org.springframework.web.bind.annotation.*;

@RestController
@RequestMapping("/orders")
record OrderController(OrderRepository orders) {
  @GetMapping("/{id}")
  Order one(@PathVariable long id) {
    return orders.byId(id);
  }

  @GetMapping
  List<Order> page(@RequestParam long after) {
    return orders.query("SELECT * FROM orders WHERE id > ? ORDER BY id LIMIT 500", after);
  }
}
