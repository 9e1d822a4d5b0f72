import os

import requests


class NoLongerSold(Exception):
    pass


def evaluate(subscription):
    response = requests.post(
        f"{os.environ['RULES_URL']}/v1/evaluate",
        json={
            "customerId": subscription.customer_id,
            "items": [{"sku": subscription.sku, "quantity": subscription.quantity}],
        },
        timeout=10,
    )
    if response.status_code == 422:
        raise NoLongerSold(subscription.sku)
    response.raise_for_status()
    return response.json()
