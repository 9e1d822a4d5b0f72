#include <mcu_sdk.h>
#include "board.h"
#include "profile.h"

void bank_review(void);

void board_init(void) {
  clock_set(CORE_HZ);
  rtc_call_once(SETTLE_S, bank_review);
}

void board_sleep_seconds(uint32_t seconds) { rtc_stop_mode(seconds); }
