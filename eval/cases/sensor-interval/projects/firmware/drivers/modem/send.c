#include <modem_sdk.h>
#include "radio.h"
#include "tally.h"

radio_result_t radio_send(const void *body, size_t size, ack_t *ack) {
  radio_result_t result = modem_exchange(body, size, ack, sizeof *ack);
  if (result == RADIO_OK) tally.good++;
  else tally.bad++;
  return result;
}
