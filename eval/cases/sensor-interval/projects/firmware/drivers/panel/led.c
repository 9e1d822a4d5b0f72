#include <mcu_sdk.h>
#include "pins.h"

#define BLINK_PERIOD_MS 60

void led_blink(void) { gpio_pulse(PIN_LED, BLINK_PERIOD_MS); }
