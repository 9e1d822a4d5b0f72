#include "board.h"
#include "link.h"
#include "settings.h"

int main(void) {
  board_init();
  settings_load();
  for (;;) {
    int16_t centi_celsius = probe_read() + settings.offset;
    link_send(centi_celsius);
    board_sleep_seconds(settings.period);
  }
}
