import logging

import requests

from . import payments, rules_client, store


def renew(subscription):
    try:
        verdict = rules_client.evaluate(subscription)
    except rules_client.NoLongerSold:
        store.cancel(subscription)
        return
    if verdict["allowed"]:
        payments.charge(subscription, subscription.price_cents + verdict["taxCents"])
    store.advance(subscription)


if __name__ == "__main__":
    for due in store.due_today():
        try:
            renew(due)
        except requests.RequestException:
            logging.exception("Subscription %s is left for tomorrow", due.id)
