#include <mcu_sdk.h>
#include "profile.h"
#include "tally.h"

void bank_review(void) {
  if (!flash_bank_is_new()) return;
  if (tally.good >= QUORUM) flash_bank_keep();
  else flash_bank_revert_and_reset();
}
