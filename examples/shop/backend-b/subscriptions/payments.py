import os

import requests


def charge(subscription, cents):
    requests.post(
        f"{os.environ['PAYMENTS_URL']}/charges",
        json={"card": subscription.card_token, "amount": cents},
        headers={"Idempotency-Key": f"{subscription.id}-{subscription.renews_on}"},
        timeout=30,
    ).raise_for_status()
