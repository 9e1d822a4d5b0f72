from jinja2 import Environment, FileSystemLoader, StrictUndefined

templates = Environment(loader=FileSystemLoader("templates"), undefined=StrictUndefined)


def render(name, event):
    return templates.get_template(name).render(event)
