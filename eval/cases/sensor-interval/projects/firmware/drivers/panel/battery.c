#include <mcu_sdk.h>
#include "pins.h"

bool battery_low(void) { return adc_millivolts(PIN_BATTERY) < 2400; }
