import requests

from . import db, settings


def send(payer, payee, cents):
    with db.transaction():
        db.debit(payer, cents)
        transfer = db.one(
            "INSERT INTO transfers (payer, payee, cents) VALUES (%s, %s, %s) RETURNING id", payer, payee, cents
        )
    receipt = requests.post(
        f"{settings.BANK_URL}/payments",
        json={"reference": transfer["id"], "to": payee, "cents": cents},
        timeout=settings.BANK_WAIT_SECONDS,
    )
    return {"id": transfer["id"], "receipt": receipt.json()["number"]}
