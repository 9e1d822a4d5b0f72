from functools import wraps

from flask import request

from . import db, settings


def idempotent(view):
    @wraps(view)
    def wrapper():
        key = request.headers[settings.REPLAY_HEADER]
        if earlier := db.one("SELECT response FROM replies WHERE key = %s", key):
            return earlier["response"]
        response = view()
        db.run("INSERT INTO replies (key, response) VALUES (%s, %s)", key, db.json(response))
        return response

    return wrapper
