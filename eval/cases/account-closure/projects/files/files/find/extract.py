from tika import parser

from ..objects import bucket


def words(source):
    return parser.from_buffer(bucket.Object(source).get()["Body"].read())["content"] or ""
