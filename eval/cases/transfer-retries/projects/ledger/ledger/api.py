from flask import Flask, request

from . import db, transfers
from .once import idempotent

app = Flask(__name__)


@app.post("/transfers")
@idempotent
def create_transfer():
    return transfers.send(request.headers["X-Customer"], request.json["payee"], request.json["cents"])


@app.get("/transfers")
def list_transfers():
    return db.all("SELECT * FROM transfers WHERE payer = %s ORDER BY at DESC LIMIT 50", request.headers["X-Customer"])
