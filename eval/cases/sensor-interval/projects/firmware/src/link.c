#include "link.h"
#include "radio.h"
#include "settings.h"

void link_send(int16_t centi_celsius) {
  ack_t ack;
  radio_on();
  if (radio_send(&centi_celsius, sizeof centi_celsius, &ack) == RADIO_UNKNOWN_PEER) {
    radio_join();
    radio_send(&centi_celsius, sizeof centi_celsius, &ack);
  }
  radio_off();
  if (ack.has_settings) settings_apply(ack.period, ack.offset);
}
