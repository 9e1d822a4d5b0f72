import os

import redis

WEEK = 7 * 24 * 3600
store = redis.from_url(os.environ["REDIS_URL"])


def seen(key):
    return store.exists(key)


def remember(key):
    store.set(key, 1, ex=WEEK)
