import re


def clean(name):
    return re.sub(r"[\x00-\x1f/\\]", "_", name).strip()[:255] or "untitled"
