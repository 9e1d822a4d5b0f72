import json

from . import render, sent, smtp

TEMPLATES = {"order.placed": "order_placed.txt", "password.reset": "password_reset.txt"}


def handle(topic, body):
    event = json.loads(body)
    key = f"{topic}:{event['id']}"
    if topic in TEMPLATES and not sent.seen(key):
        smtp.send(event["email"], render.render(TEMPLATES[topic], event))
        sent.remember(key)
