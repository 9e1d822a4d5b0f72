#include "settings.h"
#include "nvram.h"

settings_t settings = {.period = 60};

void settings_load(void) {
  nvram_page_t page;
  if (nvram_read(&page)) settings = (settings_t){page.slot_a, page.slot_b};
}

void settings_apply(uint32_t period, int16_t offset) {
  nvram_write(&(nvram_page_t){.slot_a = period, .slot_b = offset});
  settings_load();
}
