#include <mcu_sdk.h>
#include "tally.h"

#define DEBOUNCE_INTERVAL_MS 15

void button_irq(void) {
  if (gpio_steady_for(DEBOUNCE_INTERVAL_MS)) tally.presses++;
}
